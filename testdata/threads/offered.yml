- name: "suggestions as bold bullets with paragraphs"
  title: "Unrelated failures cost an hour per pull request"
  body: "# Description\n\nThe pipeline takes 70 minutes and then dies on a test that I never touched.\n\nHere are a few ideas:\n\n- **Move the unstable suites to their own job**\nOnly that job needs restarting then.\n\n- **Switch them off (not great)**\n\n- **Use the retry plugin of the test runner**\nIt restarts single tests.\n\n## Why it matters\n\n- **Money**: runner minutes.\n- **Time**: merges wait."
  replies: ["bo: Have we looked at why they fail?"]
  options: ["Move the unstable suites to their own job: Only that job needs restarting then.", "Switch them off (not great)", "Use the retry plugin of the test runner: It restarts single tests."]
- name: "possible solutions and a suggestion with a question mark"
  title: "Publishing is refused by the branch rule"
  body: "The publish job cannot push its version bump.\n\nPossible solutions:\n- Let one service account bypass the rule\n- Open a pull request for the bump.\n\nThe first option is risky, since that account could force-push.\nThe second option is no longer one click."
  replies: ["bo: I suggest we go with the first option and reuse the deploy account?", "dev: How would signing work with that?"]
  options: ["Let one service account bypass the rule", "Open a pull request for the bump."]
- name: "bold lettered paragraphs with a recommendation"
  title: "Coverage upload fails for forks"
  body: "Forks get no token, so the upload step fails (see #310).\n\n## Fix options\n\n**(a) Skip the upload on forks.** One condition, but outside work shows no coverage.\n\n**(b) Upload from a `workflow_run` job.** More moving parts.\n\n**(c) Drop the service** and print the total in the summary.\n\n## Recommendation\n\n(b), because most of our pull requests come from forks."
  options: ["Skip the upload on forks. One condition, but outside work shows no coverage.", "Upload from a workflow_run job. More moving parts.", "Drop the service and print the total in the summary."]
  refs: [310]
- name: "a table with a letter column and an approach column"
  title: "Cache quota is exhausted daily"
  body: "We write 14 GB a day against a quota of 10.\n\n| | Approach | Saves | Catch |\n|---|---|---|---|\n| **A** | Save caches only on main | 9 GB | cold first builds |\n| **B** | Share one key across the matrix | 5 GB | more misses |\n| **C** | Buy more storage | none | cost |\n\nI lean towards A. @ana your call."
  options: ["Save caches only on main", "Share one key across the matrix", "Buy more storage"]
- name: "options as table columns"
  title: "Choose a runner for the GPU tests"
  body: "| | Option A: Hosted GPU runner | Option B: Our own box |\n|---|---|---|\n| Cost | per minute | fixed |\n| Upkeep | none | ours |\n| Queue | short | one at a time |\n\nThoughts?"
  options: ["Hosted GPU runner", "Our own box"]
- name: "checkboxes under a bold question with a to-do list"
  title: "Old LTS in the matrix"
  body: "Node 18 left support in April and now breaks in https://github.com/acme/widgets/actions/runs/52000000020/job/71000000001.\n\n**What should happen to the Node 18 job?**\n\n- [ ] Remove it now\n- [ ] Keep it, allowed to fail\n- [ ] Keep it until 5.0\n\n**Afterwards**\n\n- [ ] Update the README\n- [ ] Update `engines`"
  options: ["Remove it now", "Keep it, allowed to fail", "Keep it until 5.0"]
  runs: [52000000020]
- name: "either or in prose"
  title: "Link checker trips over rate limits"
  body: "The checker gets 429 from one host. We can either exclude that host from the check or give the checker a token. I don't mind which."
  options: ["exclude that host from the check", "give the checker a token"]
- name: "inline numbers in brackets"
  title: "Snapshot names are too long on Windows"
  body: "Checkout fails there."
  replies: ["bo: I see three ways to handle this: (1) turn on `core.longpaths` in the workflow, (2) shorten the snapshot names, or (3) stop testing on Windows. Any preference?"]
  options: ["turn on core.longpaths in the workflow", "shorten the snapshot names", "stop testing on Windows"]
- name: "a second call after the first was answered"
  title: "Nightly runs out of disk"
  body: "Options:\n1. Delete the preinstalled SDKs first\n2. Use the larger runner"
  replies: ["ana: Let's do 1.", "agent[bot]: Done in #420, but https://github.com/acme/widgets/actions/runs/52000000031 still fills the disk. What is left:\n\n**A.** Split the image build in two jobs\n**B.** Push layers as they are built\n\nWhich do you want?"]
  options: ["Split the image build in two jobs", "Push layers as they are built"]
  runs: [52000000031]
  refs: [420]
- name: "revised options replace the first"
  title: "Signing fails"
  body: "### Option 1: Renew the certificate\n### Option 2: Ship unsigned"
  replies: ["dev: Update: the vendor no longer sells that certificate, so the list above is out of date. That leaves us with:\n\n1. Move to the cloud signing service\n2. Buy a hardware token\n3. Ship unsigned for one release"]
  options: ["Move to the cloud signing service", "Buy a hardware token", "Ship unsigned for one release"]
- name: "approach headings"
  title: "Integration tests share one database"
  body: "## Proposed solutions\n\n### Approach 1: A schema per test\nFast, but migrations run many times.\n\n### Approach 2: Roll back a transaction\n1. Begin in setup\n2. Roll back in teardown\n\n### Approach 3: Run them serially\nSlow.\n\n## Recommendation\nStart with Approach 2."
  options: ["A schema per test", "Roll back a transaction", "Run them serially"]
- name: "plain subheadings under possible fixes"
  title: "Docker Hub limits our pulls"
  body: "## Possible fixes\n\n### Log in before pulling\nNeeds a secret, so forks still fail.\n\n### Mirror the images to our registry\nNeeds a sync job.\n\n## References\n- #141\n- #155"
  options: ["Log in before pulling", "Mirror the images to our registry"]
  refs: [141, 155]
- name: "a draft of one option"
  title: "Slow type check"
  body: "Options:\n\n1. Split into project references\n2. Check only changed packages"
  replies: ["bo: I put up a draft of option 2 in #733 so we can see how it looks. Not saying we should merge it."]
  options: ["Split into project references", "Check only changed packages"]
  refs: [733]
- name: "a stranger picks"
  title: "Drop 32-bit builds?"
  body: "Two choices here:\n\n1. Drop them in the next minor\n2. Keep them without tests"
  replies: ["stranger: Go with option 2, we still use them."]
  options: ["Drop them in the next minor", "Keep them without tests"]
- name: "a bot recommends"
  title: "Dependency bump breaks the build"
  body: "The bump in #812 fails."
  replies: ["agent[bot]: ## 🚧 Human input needed\n\nI tried twice (runs 52000000071 and 52000000072) and cannot finish.\n\n### How would you like to proceed?\n\n1. **Hold the dependency at 3.x** — no code changes.\n2. **Migrate to the new API** — about 40 files.\n3. **Close this** — do nothing.\n\n**My recommendation:** option 2.\n\nReply with `1`, `2` or `3`.", "agent[bot]: Reminder: still waiting. If nobody answers by Friday I will go with option 2."]
  options: ["Hold the dependency at 3.x — no code changes.", "Migrate to the new API — about 40 files.", "Close this — do nothing."]
  runs: [52000000071, 52000000072]
  refs: [812]
- name: "alternatively in a paragraph"
  title: "The spell check flags generated files"
  body: "One option is to exclude `gen/` in the config. Another option would be to fix the generator's templates. Not sure which is better."
  options: ["exclude gen/ in the config", "fix the generator's templates"]
- name: "bullets joined by or"
  title: "Tag job races with the build"
  body: "To fix this we need to either:\n\n* make the tag job wait for the build, or\n* build inside the tag job"
  options: ["make the tag job wait for the build, or", "build inside the tag job"]
- name: "emoji keycaps"
  title: "Vote: what to do about the Safari job"
  body: "Please vote:\n\n1️⃣ Make it optional\n2️⃣ Run it nightly only\n3️⃣ Leave as is"
  options: ["Make it optional", "Run it nightly only", "Leave as is"]
- name: "options in folded sections"
  title: "Monorepo builds everything"
  body: "We need to pick a direction.\n\n<details>\n<summary><b>Option 1: Path filters</b></summary>\n\n- simple\n- misses shared code\n</details>\n\n<details>\n<summary><b>Option 2: A build graph tool</b></summary>\n\n- exact\n- new dependency\n</details>"
  options: ["Path filters", "A build graph tool"]
- name: "nested options under a numbered item"
  title: "Audit findings"
  body: "1. The lockfile is stale. Fixed in #52.\n2. The token is too wide. Options:\n   - narrow it per job\n   - replace it with an app token\n3. The badge is broken. Fixed in #53."
  options: ["narrow it per job", "replace it with an app token"]
  refs: [52, 53]
- name: "two people disagree"
  title: "Formatter version drifts"
  body: "Which way do we want to go?\n\n1) pin it in the workflow\n2) run it through the lockfile"
  replies: ["bo: Option 1 is less work, but option 2 keeps laptops in step.", "ana: Hmm, I could live with either. What does @cy think?"]
  options: ["pin it in the workflow", "run it through the lockfile"]
- name: "a pick that is taken back"
  title: "Arm builds are slow"
  body: "Options:\nA) cross-compile\nB) use native runners"
  replies: ["ana: Go with B.", "ana: Actually, hold on. Native runners aren't on our plan, so I'm reopening this. Both are back on the table."]
  options: ["cross-compile", "use native runners"]
- name: "paths with dashes"
  title: "The migration cannot be reversed"
  body: "I am blocked.\n\n**Path A — Ship it anyway.** We take a backup first.\n\n**Path B — Write the down migration.** Two more days.\n\nLet me know which path to take."
  options: ["Ship it anyway. We take a backup first.", "Write the down migration. Two more days."]
- name: "should we or, over a comma"
  title: "Required check never reports on docs changes"
  body: "The check is skipped by a path filter, so the merge waits for ever.\n\nShould we drop the path filter, or add a no-op job with the same name?"
  options: ["drop the path filter", "add a no-op job with the same name"]
- name: "numbered list with the ask after it"
  title: "Secrets scan has 200 old hits"
  body: "The scan went red when we enabled history mode.\n\n1. Record a baseline and fail only on new hits.\n2. Rewrite history and rotate everything.\n3. Scan only the diff.\n\nI'd go for 1 but want a second opinion."
  options: ["Record a baseline and fail only on new hits.", "Rewrite history and rotate everything.", "Scan only the diff."]
- name: "a call in a quote block"
  title: "Release blocked"
  body: "> [!IMPORTANT]\n> A maintainer has to choose:\n> 1. Re-tag 2.3.0 from the fixed commit\n> 2. Skip to 2.3.1\n\nDetails in https://github.com/acme/widgets/actions/runs/52000000121."
  options: ["Re-tag 2.3.0 from the fixed commit", "Skip to 2.3.1"]
  runs: [52000000121]
- name: "roman numerals"
  title: "Flaky clock test"
  body: "The way I see it we can\n\ni. inject a fake clock\nii. widen the tolerance\niii. delete the test\n\nwdyt?"
  options: ["inject a fake clock", "widen the tolerance", "delete the test"]
- name: "suggested fix, one of"
  title: "Fuzz job never ends"
  body: "## Suggested fix (any one is enough)\n\n- Pass `-fuzztime 5m`.\n- Set `timeout-minutes` on the job.\n- Move fuzzing to the weekly schedule.\n\nFound while reviewing https://github.com/acme/widgets/pull/274/files#r1900000001."
  options: ["Pass -fuzztime 5m.", "Set timeout-minutes on the job.", "Move fuzzing to the weekly schedule."]
  refs: [274]
- name: "question about an option"
  title: "Large test data"
  body: "Option 1: generate it at test time\nOption 2: commit a compressed copy"
  replies: ["ana: If we go with option 1, how long does generation take?", "dev: About 40 seconds. Option 2 would add 30 MB."]
  options: ["generate it at test time", "commit a compressed copy"]
- name: "a ruling out leaves it open"
  title: "Emulator boots too slowly"
  body: "Our options are:\n\n1. Cache a snapshot\n2. Use a device farm\n3. Drop the emulator tests"
  replies: ["ana: Definitely not 3. I need prices before deciding between the others."]
  options: ["Cache a snapshot", "Use a device farm", "Drop the emulator tests"]
- name: "short-term and long-term labelled options"
  title: "Compiler update breaks the build"
  body: "## Potential solutions\n\n1. **Short term**: pin the compiler to 13.\n2. **Proper fix**: add the missing includes.\n3. **Alternative**: build with `-fpermissive`."
  replies: ["helper[bot]: I've opened #950 which implements option 2. It is waiting for review."]
  options: ["Short term: pin the compiler to 13.", "Proper fix: add the missing includes.", "Alternative: build with -fpermissive."]
  refs: [950]
- name: "a decision as a checkbox heading"
  title: "Policy for red nightlies"
  body: "## Decision (pick one)\n\n- [ ] **Page** whoever is on call\n- [ ] **File** an issue automatically\n- [ ] **Ignore** until the second night\n\n## Tasks\n- [x] Collect last month's numbers (#21)\n- [ ] Write the policy"
  options: ["Page whoever is on call", "File an issue automatically", "Ignore until the second night"]
  refs: [21]
- name: "a fix heading with a lead sentence and shaped bullets"
  title: "Renovate branches never get the required check"
  body: "Pull requests opened with the default token start no workflows (#1201, #1207).\n\n### Fix\n\nThere's no single obvious answer; roughly in increasing order of effort:\n\n- Close and reopen each pull request by hand.\n- Give the bot an app token. Needs an org admin.\n- Dispatch the workflow from the bot's job.\n\n### Out of scope\n\n- Auto-merge\n- Grouping"
  options: ["Close and reopen each pull request by hand.", "Give the bot an app token. Needs an org admin.", "Dispatch the workflow from the bot's job."]
  refs: [1201, 1207]
- name: "an escalation with labelled fields"
  title: "Agent stopped: schema conflict"
  body: "<!-- escalation:v2 -->\n**Type:** DECISION\n**Blocked task:** #318\n**Attempts:** 3 (last: https://github.com/acme/widgets/actions/runs/53000000001/attempts/3)\n**Question:** Two migrations claim number 0042. How do I resolve it?\n**Options:**\n  - `renumber` — give ours the next free number\n  - `squash` — merge both into one\n**Default if no answer:** renumber"
  options: ["renumber — give ours the next free number", "squash — merge both into one"]
  runs: [53000000001]
  refs: [318]
- name: "a reviewer's two remedies in one sentence"
  title: "Test leaves a temp directory"
  body: "Adds cleanup."
  replies: ["review[bot]: **P2: The cleanup runs before the child exits.**\n\nOn Windows the directory is still locked. Either wait for the child before deleting, or ignore `EBUSY` in the cleanup.\n\nUseful? React with 👍 / 👎."]
  options: ["wait for the child before deleting", "ignore EBUSY in the cleanup"]
- name: "headings with emoji and a star"
  title: "E2E suite blocks merges"
  body: "## 🔧 Solution options\n\n### ⭐ Option 1 (Recommended): Shard across four runners\n**Effort:** 2h\n\n### Option 2: Run only smoke tests on PRs\n**Effort:** 1h\n\n## 📋 Implementation plan\n1. Add the matrix\n2. Merge the reports\n\n## 🔗 Related\n- Failed run: https://github.com/acme/widgets/actions/runs/53000000010\n- Follows #64"
  options: ["(Recommended): Shard across four runners", "Run only smoke tests on PRs"]
  runs: [53000000010]
  refs: [64]
- name: "a plus one with the option"
  title: "macOS minutes are too expensive"
  body: "A few ways we could save:\n\na) macOS only on main\nb) macOS only with a label"
  replies: ["bo: +1 to (b), though I have no say on the budget."]
  options: ["macOS only on main", "macOS only with a label"]
- name: "superseded by narrower options from a bot"
  title: "The lockfile check is red"
  body: "Should we regenerate the lockfile or relax the check?"
  replies: ["ana: Regenerate it.", "agent[bot]: Regenerating pulls in a major version of the parser. I can:\n\n1. Accept the major version and fix 12 call sites\n2. Add an override that holds it back\n\nWaiting for your go-ahead."]
  options: ["Accept the major version and fix 12 call sites", "Add an override that holds it back"]
- name: "a table with a recommended column"
  title: "Where do release notes come from?"
  body: "| # | Option | Pros | Cons | Recommended |\n|---|--------|------|------|:-:|\n| 1 | Generate from PR titles | free | noisy | ✅ |\n| 2 | Fragment files | precise | friction | |\n| 3 | Write at release | curated | slow | |"
  replies: ["triage[bot]: Labelled `needs-decision`. Option 1 is marked as recommended; no maintainer has confirmed."]
  options: ["Generate from PR titles", "Fragment files", "Write at release"]
- name: "options with a spaced dash in bold bullets"
  title: "Preview deploys leak"
  body: "Needs an owner's decision.\n\n* **Option 1 – Expire after a week.** A cron deletes old ones.\n* **Option 2 – Delete on close.** Misses abandoned branches."
  replies: ["dev: Starting on a spike for Option 2 to measure how many it would miss. No decision yet."]
  options: ["Expire after a week. A cron deletes old ones.", "Delete on close. Misses abandoned branches."]
- name: "a proposal and its alternative"
  title: "Flaky DNS in containers"
  body: "## Proposal\n\nRun a caching resolver next to the job.\n\n## Alternative\n\nPut the three hosts in `/etc/hosts`.\n\nWhich do people prefer?"
  options: ["Proposal: Run a caching resolver next to the job.", "Alternative: Put the three hosts in /etc/hosts."]
- name: "a choice after findings in one comment"
  title: "Coverage fell by 4%"
  body: "The gate fails."
  replies: ["bo: I dug in. Two things happened:\n\n1. #501 added generated code.\n2. #503 deleted some tests.\n\nSo I think it's a matter of picking between these:\n\n1. exclude generated code\n2. lower the gate to 76%"]
  options: ["exclude generated code", "lower the gate to 76%"]
  refs: [501, 503]
- name: "candidates that are nouns"
  title: "Replace the archived release action"
  body: "It prints deprecation warnings. Potential replacements:\n\n- `gh release create` in a script\n- the community fork\n- goreleaser\n\nNo preference from me."
  options: ["gh release create in a script", "the community fork", "goreleaser"]
- name: "a recap of the open call"
  title: "Test data is 2 GB"
  body: "Option A: move it to a bucket\nOption B: shrink it\nOption C: leave it"
  replies: ["bo: To sum up the meeting: C is out. It's between A and B, and we'll decide next week."]
  options: ["move it to a bucket", "shrink it", "leave it"]
- name: "wrapped numbered options with code"
  title: "Go toolchain mismatch"
  body: "The runner has 1.24 and `go.mod` says 1.25.\n\nWe can fix this in one of two places:\n\n1. In the workflow, by reading the version\n   from the module file:\n\n   ```yaml\n   go-version-file: go.mod\n   ```\n\n2. In `go.mod`, by lowering the directive.\n\ncc @ana"
  options: ["In the workflow, by reading the version from the module file:", "In go.mod, by lowering the directive."]
- name: "a question with a colon and an or list"
  title: "Badge shows failing"
  body: "The badge tracks a deleted workflow."
  replies: ["bo: @ana what do you want here: point it at `ci.yml`, or remove it altogether?"]
  options: ["point it at ci.yml", "remove it altogether"]
- name: "unblock paths from a worker"
  title: "Worker cannot finish: missing secret"
  body: "## Blocked\n\n`DEPLOY_KEY` is not set (https://github.com/acme/widgets/actions/runs/54000000001).\n\n### To unblock (any of):\n1. Add the secret to the `staging` environment\n2. Tell me to skip the deploy step\n\n### What I already tried\n1. Reading it from the org\n2. Re-running"
  options: ["Add the secret to the staging environment", "Tell me to skip the deploy step"]
  runs: [54000000001]
- name: "remedies with letters in headings"
  title: "Stale images pile up"
  body: "## Remedies\n\n#### A. Retention rule\nDeletes by age.\n\n#### B. Cleanup workflow\nDeletes by tag.\n\n## Notes\nRelated to #33."
  options: ["Retention rule", "Cleanup workflow"]
  refs: [33]
- name: "we have a couple"
  title: "ESLint 9 breaks the config"
  body: "CI fails since #702."
  replies: ["bo: We've got a couple of options here I think\n- stay on 8 until the plugin catches up\n- migrate to flat config and drop the plugin\n\nhappy to do either", "cy: the plugin has a beta btw"]
  options: ["stay on 8 until the plugin catches up", "migrate to flat config and drop the plugin"]
  refs: [702]
- name: "an open call after a bot's checklist"
  title: "Fix the Windows job"
  body: "It fails on paths."
  replies: ["agent[bot]: - [x] Reproduce\n- [x] Find the cause\n- [ ] Fix\n\nThe cause is in the vendored library. I need guidance before continuing:\n\n- **Patch the vendored copy** – fast, but we carry a diff.\n- **Upgrade the library** – clean, but it drops Windows 8."]
  options: ["Patch the vendored copy – fast, but we carry a diff.", "Upgrade the library – clean, but it drops Windows 8."]
- name: "details with a list"
  title: "Audit: unpinned base image"
  body: "<details><summary>Resolution options</summary>\n\n1. Pin by digest\n2. Accept the risk and add an ignore entry\n\n</details>\n\n<details><summary>Scan metadata</summary>\n\n- Scanner: 0.58\n- Run: 54000000021\n\n</details>"
  options: ["Pin by digest", "Accept the risk and add an ignore entry"]
  runs: [54000000021]
- name: "fix options with a lead and a numbered cause list"
  title: "Tag builds publish twice"
  body: "### Root cause\n1. `push` fires for the tag\n2. `release` fires too\n\n### Fix options\n1. Remove the `push` trigger\n2. Add a concurrency group\n\n### Verification\n1. Tag a test release\n2. Count the uploads"
  options: ["Remove the push trigger", "Add a concurrency group"]
- name: "weighing in a table"
  title: "Which queue for jobs?"
  body: "Options:\n1. Redis\n2. Postgres"
  replies: ["bo: | | Option 1 | Option 2 |\n|---|---|---|\n| Speed | high | fine |\n| New service | yes | no |\n\nSlight edge to option 2, but I don't run the thing."]
  options: ["Redis", "Postgres"]
- name: "if you want, I can"
  title: "Typos in workflow names"
  body: "Several names are misspelt."
  replies: ["agent[bot]: I found six. If you want, I can either rename them all now or leave the two that are required checks."]
  options: ["rename them all now", "leave the two that are required checks"]
- name: "a question heading with bullets"
  title: "Test names collide"
  body: "## How do we want to handle this?\n\n- Prefix with the package\n- Fail the build on duplicates\n- Nothing, it's rare"
  options: ["Prefix with the package", "Fail the build on duplicates", "Nothing, it's rare"]
- name: "an auto close does not settle"
  title: "Disk alerts"
  body: "Pick one:\n1. Grow the volume\n2. Prune hourly"
  replies: ["ci[bot]: This issue has had no activity for 30 days and is marked stale. It will be closed in 7 days unless you choose to comment."]
  options: ["Grow the volume", "Prune hourly"]
- name: "a numbered list with or at the ends"
  title: "Codegen drift"
  body: "Generated files are out of date on main, so every PR fails. Someone needs to\n\n1. commit the regenerated files, or\n2. stop checking them in."
  options: ["commit the regenerated files, or", "stop checking them in."]
- name: "options in a comment with bold numbers"
  title: "Runner is offline"
  body: "It has been down since Monday."
  replies: ["bo: The disk is dead. Where we go from here:\n\n**1. Replace the disk** (two days)\n\n**2. Move the jobs to hosted runners** (today, costs more)\n\n**3. Disable the jobs**\n\n@ana need a yes on one of them."]
  options: ["Replace the disk (two days)", "Move the jobs to hosted runners (today, costs more)", "Disable the jobs"]
- name: "one decision for the maintainer among tasks"
  title: "Upgrade to v3"
  body: "## Tasks\n1. Bump the version\n2. Fix the imports\n\n## Needs maintainer input\nThe old flag has no equivalent.\n- Drop the flag (breaking)\n- Emulate it (80 lines)"
  options: ["Drop the flag (breaking)", "Emulate it (80 lines)"]
- name: "a plan for later is not a pick"
  title: "Lint is slow"
  body: "Approaches:\n1. Cache the results\n2. Lint changed files only"
  replies: ["ana: I'll benchmark both this week and then we can pick."]
  options: ["Cache the results", "Lint changed files only"]
- name: "html table"
  title: "Choose a registry"
  body: "<table>\n<tr><th>Option</th><th>Cost</th></tr>\n<tr><td>A. Stay on the hub</td><td>free</td></tr>\n<tr><td>B. Move to our own</td><td>upkeep</td></tr>\n</table>"
  options: ["Stay on the hub", "Move to our own"]
- name: "a new call that reuses the letters"
  title: "Release signing"
  body: "A) Sign in CI\nB) Sign by hand"
  replies: ["ana: A it is.", "dev: Follow-up decision: where does the key live?\n\nA) Repository secret\nB) Cloud KMS"]
  options: ["Repository secret", "Cloud KMS"]
- name: "suggested approaches with an ask for direction"
  title: "Intermittent 502 from the package mirror"
  body: "## Problem\nThree of the last twenty runs failed (https://github.com/acme/widgets/actions/runs/55000000001, https://github.com/acme/widgets/actions/runs/55000000002/job/73000000001).\n\n## Suggested approaches\n- **Retry**: wrap the install in three tries.\n- **Fallback**: add the public index as a second source.\n- **Vendor**: commit the archives.\n\n## Acceptance\n- No mirror failure for two weeks"
  options: ["Retry: wrap the install in three tries.", "Fallback: add the public index as a second source.", "Vendor: commit the archives."]
  runs: [55000000001, 55000000002]
- name: "option paragraphs with a hyphen"
  title: "Release notes job needs write access"
  body: "Option 1 - give the job `contents: write`. Simple but broad.\n\nOption 2 - upload the notes as an artifact and let the release job attach them.\n\nLeaning 2."
  options: ["give the job contents: write. Simple but broad.", "upload the notes as an artifact and let the release job attach them."]
- name: "three ways with parenthesised letters in bullets"
  title: "The gate ignores skipped jobs"
  body: "There are three ways to close the gap, and they differ in who pays:\n\n- **(A)** Treat skipped as failed.\n- **(B)** List the jobs that may be skipped.\n- **(C)** Accept it and document it.\n\nI have not picked one. This is for @ana."
  options: ["Treat skipped as failed.", "List the jobs that may be skipped.", "Accept it and document it."]
- name: "a draft pull request by an agent"
  title: "Pin the toolchain"
  body: "Options:\na) a version file\nb) a container"
  replies: ["agent[bot]: I went ahead and drafted option (a) in #66 so it is ready if you choose it."]
  options: ["a version file", "a container"]
  refs: [66]
- name: "two alternatives as what I propose"
  title: "Time zone test fails at midnight"
  body: "I'd propose one of the following changes:\n\n* Freeze the clock in the test.\n* Compare dates in UTC.\n\nEither is a small change."
  options: ["Freeze the clock in the test.", "Compare dates in UTC."]
- name: "a title question and a bare list"
  title: "Should the benchmarks block merges?"
  body: "They fail about once a week.\n\n1. Yes, keep blocking\n2. No, report only\n3. Block only above 20%"
  options: ["Yes, keep blocking", "No, report only", "Block only above 20%"]
- name: "a maintainer asks for another round"
  title: "Slow checkout"
  body: "Ideas:\n- shallow clone\n- sparse checkout\n- a mirror on the runner\n\nWhich is worth trying?"
  replies: ["ana: Do we know how much each saves?"]
  options: ["shallow clone", "sparse checkout", "a mirror on the runner"]
- name: "an update supersedes with named options"
  title: "Build cache backend"
  body: "Option A: bucket\nOption B: the CI cache"
  replies: ["dev: After talking to infra, neither works. New options:\n\nOption C: run a cache server\nOption D: no remote cache"]
  options: ["run a cache server", "no remote cache"]
- name: "should I, with three"
  title: "Snapshot mismatch after font update"
  body: "All 40 snapshots differ by a pixel."
  replies: ["agent[bot]: Should I update the snapshots, raise the threshold, or pin the old font package?"]
  options: ["update the snapshots", "raise the threshold", "pin the old font package"]
- name: "options in a second comment, praise only"
  title: "Release takes a day"
  body: "It is all manual."
  replies: ["bo: Two directions we could take:\n\n1. **Automate the current process**\n   Scripts for each step.\n2. **Adopt a release bot**\n   Changes our commit style.", "cy: Nice write-up! The second is interesting, I've used it elsewhere."]
  options: ["Automate the current process: Scripts for each step.", "Adopt a release bot: Changes our commit style."]
- name: "a heading that counts paths"
  title: "Test relies on map order"
  body: "## Two possible resolutions\n\n**Sort in the code.** Callers get a stable order.\n\n**Sort in the test.** No behaviour change.\n\n## Context\nFrom #58."
  options: ["Sort in the code. Callers get a stable order.", "Sort in the test. No behaviour change."]
  refs: [58]
- name: "ask in the last bullet"
  title: "Quota"
  body: "State of things:\n- We use 92% of the quota\n- It resets on the 1st\n- Decision needed: buy more minutes or pause the nightly?"
  options: ["buy more minutes", "pause the nightly"]
- name: "either fix as two sections with or"
  title: "Permissions too wide"
  body: "**Fix (either):**\n1. Move `permissions` to the job.\n2. Split the workflow in two.\n\nFound by the audit in https://github.com/acme/widgets/actions/runs/55000000021."
  options: ["Move permissions to the job.", "Split the workflow in two."]
  runs: [55000000021]
- name: "pros and cons under bold options"
  title: "Test isolation"
  body: "We need to settle on an approach.\n\n**Containers per test**\n- 👍 full isolation\n- 👎 slow\n\n**Shared container, fresh schema**\n- 👍 fast\n- 👎 leaks roles"
  options: ["Containers per test", "Shared container, fresh schema"]
- name: "an option is struck out"
  title: "Old artifacts"
  body: "Options:\n1. ~~Raise the quota~~ (refused)\n2. Shorten retention\n3. Stop uploading videos"
  options: ["Shorten retention", "Stop uploading videos"]
- name: "what to do with a numbered list and a closing note"
  title: "Two lint workflows run on every push"
  body: "Both came in with #14 and #29.\n\n## What to do\n\nPick whichever is less work:\n\n1. Delete `lint.yml`.\n2. Remove the lint job from `ci.yml`.\n\nEither way, update the required checks."
  options: ["Delete lint.yml.", "Remove the lint job from ci.yml."]
  refs: [14, 29]
- name: "a bot's heading for direction"
  title: "Flaky: checkout times out"
  body: "Seen in https://github.com/acme/widgets/actions/runs/56000000001."
  replies: ["triage[bot]: Third time this week (https://github.com/acme/widgets/actions/runs/56000000002, https://github.com/acme/widgets/actions/runs/56000000003).\n\n**Direction call for a maintainer**\n- A — raise the timeout\n- B — use a shallow fetch\n- C — wait for the provider\n\nI won't act until someone replies."]
  options: ["raise the timeout", "use a shallow fetch", "wait for the provider"]
  runs: [56000000001, 56000000002, 56000000003]
- name: "potential causes and potential fixes"
  title: "Random 403 from the API"
  body: "### Potential causes\n- Secondary rate limit\n- Token expiry\n\n### Potential fixes\n- Sleep between calls\n- Use an app token"
  options: ["Sleep between calls", "Use an app token"]
- name: "a reply that reports a measurement"
  title: "Test job is slow"
  body: "Choices:\na. more shards\nb. bigger runners"
  replies: ["bo: Numbers: (a) 9 min, (b) 7 min. Cost is about equal."]
  options: ["more shards", "bigger runners"]
- name: "unlabelled bold bullets after a question"
  title: "CLA check blocks bots"
  body: "What's the best way to handle bot authors?\n\n- **Allow-list them** in the CLA config\n- **Skip the check** for `[bot]` logins"
  options: ["Allow-list them in the CLA config", "Skip the check for [bot] logins"]
- name: "strategies in a table with names"
  title: "Flake policy"
  body: "| Strategy | How it works | Downside |\n|:--|:--|:--|\n| **Retry** | rerun twice | hides bugs |\n| **Quarantine** | separate job | forgotten tests |\n\nLooking for feedback before I build one."
  options: ["Retry: rerun twice", "Quarantine: separate job"]
- name: "inline with semicolons and numbers"
  title: "Secrets in logs"
  body: "This needs a call from security: 1) rotate now and accept downtime; 2) rotate at the weekend."
  options: ["rotate now and accept downtime", "rotate at the weekend"]
- name: "alternatives after the main proposal"
  title: "Skip CI for docs"
  body: "I think we should add `paths-ignore`. Alternatively, we could detect docs-only changes in a first job, which keeps required checks working. Which do you prefer?"
  options: ["add paths-ignore", "detect docs-only changes in a first job, which keeps required checks working"]
- name: "a maintainer rejects one and asks"
  title: "Vendor the SDK?"
  body: "1. **Option A** – vendor it\n2. **Option B** – fetch at build time"
  replies: ["ana: Option B won't work on the air-gapped builders. Is A really 400 MB?"]
  options: ["vendor it", "fetch at build time"]
- name: "a first call dropped by a later list of steps"
  title: "Broken badge"
  body: "Should we fix the badge or remove it?"
  replies: ["bo: To reproduce:\n1. Open the README\n2. Look at the badge"]
  options: ["fix the badge", "remove it"]
- name: "recommended action with either"
  title: "Expired certificate"
  body: "## Recommended action\nDo one of the following before Friday:\n- [ ] Renew it\n- [ ] Switch to the managed one\n\n## Checklist\n- [ ] Tell the team"
  options: ["Renew it", "Switch to the managed one"]
- name: "two options with nested steps and no heading"
  title: "Private module fetch fails"
  body: "There are two ways to authenticate:\n\n1. With a deploy key\n   1. Generate a key\n   2. Add it to the other repository\n2. With an app token\n   1. Install the app\n   2. Mint a token in the job\n\nWhich would you accept?"
  options: ["With a deploy key", "With an app token"]
- name: "an agent awaiting with a bold question"
  title: "Implement retries"
  body: "Add retries to the client."
  replies: ["agent[bot]: Before I start, one question:\n\n**Should retries apply to POST requests?**\nA) Yes, with an idempotency key\nB) No, only to GET"]
  options: ["Yes, with an idempotency key", "No, only to GET"]
- name: "heading options with the word recommended first"
  title: "Tests need Docker"
  body: "### Recommended: Option A, use service containers\nWorks on Linux only.\n\n### Option B, use an embedded database\nWorks everywhere."
  options: ["use service containers", "use an embedded database"]
- name: "a list under next steps that says choose"
  title: "Upstream removed the tag"
  body: "## Next steps (choose one)\n- Pin to the commit\n- Fork the action"
  options: ["Pin to the commit", "Fork the action"]
- name: "a summary bot lists what was discussed"
  title: "Cron drift"
  body: "Possible solutions:\n1. Move the schedule off the hour\n2. Trigger it from outside"
  replies: ["summary[bot]: **Thread summary:** two options were proposed; @bo favours option 1; no decision has been made."]
  options: ["Move the schedule off the hour", "Trigger it from outside"]
- name: "a numbered list under ways to fix"
  title: "Labeler lacks permission on forks"
  body: "Fails with \"Resource not accessible\" on #230 (https://github.com/acme/widgets/actions/runs/57000000001/job/74000000001?pr=230).\n\n## Ways to fix\n\n1. Trigger on `pull_request_target`.\n2. Skip forks.\n\n## Out of scope\nRewriting the labeler."
  options: ["Trigger on pull_request_target.", "Skip forks."]
  runs: [57000000001]
  refs: [230]
- name: "bold options, then a rejected reading"
  title: "Artifacts expire before the audit"
  body: "**Option A — keep them 400 days.** Costs storage.\n\n**Option B — copy them to the archive.** Needs credentials."
  replies: ["triage[bot]: Re-checked today: still open. The earlier note that \"Option A was approved\" referred to #19, not to this issue."]
  options: ["keep them 400 days. Costs storage.", "copy them to the archive. Needs credentials."]
  refs: [19]
- name: "lower-case letters under a question"
  title: "Examples are not tested"
  body: "How far do we want to take this?\n\na) compile them only\nb) run them against a mock\nc) run them against staging"
  replies: ["bo: c seems overkill"]
  options: ["compile them only", "run them against a mock", "run them against staging"]
- name: "inline choice at the end of a long comment"
  title: "Conda solve takes 20 minutes"
  body: "It got slow last week."
  replies: ["bo: I bisected it to the new channel. Removing the channel brings it back to two minutes, but we lose one package. So do we drop the channel and pip-install that package, or keep it and add a lockfile?"]
  options: ["drop the channel and pip-install that package", "keep it and add a lockfile"]
- name: "alternative headings with numbers"
  title: "Config is duplicated"
  body: "## Alternative 1: YAML anchors\n## Alternative 2: A composite action\n## Alternative 3: Generate the workflows\n## Comparison\n| | Effort |\n|---|---|\n| 1 | low |\n| 2 | medium |\n| 3 | high |"
  options: ["YAML anchors", "A composite action", "Generate the workflows"]
- name: "a human-needed note with dashes"
  title: "needs-human: conflicting reviews"
  body: "Two reviewers disagree on #341. A human needs to decide:\n\n- follow @bo and keep the wrapper\n- follow @cy and inline it"
  options: ["follow @bo and keep the wrapper", "follow @cy and inline it"]
  refs: [341]
- name: "a couple of ways with a trailing edit"
  title: "Version is wrong in nightlies"
  body: "There's a couple ways we could handle it:\n\n1. fetch tags in the checkout\n2. pass the version in from outside\n\nEdit: 1 is slow on this repo, fwiw."
  options: ["fetch tags in the checkout", "pass the version in from outside"]
- name: "a second bot call after a recorded decision"
  title: "Memory limit"
  body: "Options:\n1. Raise the limit\n2. Fix the leak"
  replies: ["agent[bot]: Decision recorded: option 2.", "agent[bot]: The leak is in a dependency. New decision needed:\n\n| Option | Action |\n|---|---|\n| A | Fork and patch |\n| B | Wait for upstream (lib/pool#31) |"]
  options: ["Fork and patch", "Wait for upstream (lib/pool#31)"]
- name: "what I would do versus"
  title: "Schema check is flaky"
  body: "Two candidate fixes, neither tested:\n\n1. Wait for the port before connecting.\n2. Use the container's health check."
  replies: ["dev: Tried 1 in https://github.com/acme/widgets/actions/runs/57000000041, no change."]
  options: ["Wait for the port before connecting.", "Use the container's health check."]
  runs: [57000000041]
- name: "an outsider offers and a maintainer waits"
  title: "Add arm wheels"
  body: "We have none."
  replies: ["bo: I could add them via emulation or via native runners. Let me know which you'd prefer.", "ana: Thanks, I'll get back to you."]
  options: ["add them via emulation", "via native runners"]
