- name: "agentic failure with two folded ways to debug"
  title: "[aw] Label Sweeper failed"
  body: "### Workflow Failure\n\n**Workflow:** [Label Sweeper](#)\n**Branch:** main\n**Run:** https://github.com/acme/widgets/actions/runs/52000000011\n\n### Action Required\n\n**Hand this to an agent** so that it finds the fault.\n\n<details>\n<summary>With any agent</summary>\n\n````\nLook into the failure at https://github.com/acme/widgets/actions/runs/52000000011\n````\n\n</details>\n\n<details>\n<summary>By hand</summary>\n\n- Start the agent\n- Load the prompt from `.github/agents/debug.md` or <https://github.com/other/tools/blob/main/debug.md>\n- Paste the link\n\n</details>\n\n> - [x] expires on Mar 9, 2026, 2:14 AM UTC"
  runs: [52000000011]
- name: "a coding agent's progress checklist"
  title: "Fix the flaky upload test"
  body: "It fails one time in ten."
  replies: ["agent[bot]: **Finished @ana's task in 3m 12s** —— [View job](https://github.com/acme/widgets/actions/runs/52000000040)\n\n---\n### Fixing the upload test\n\n- [x] Read the test\n- [x] Reproduce the failure\n- [ ] Open a pull request\n\n### What I changed\n\n1. **Waits for the server** instead of sleeping\n2. **Uses a free port** instead of 8080\n\n[Create PR ➔](https://github.com/acme/widgets/compare/main...agent/issue-900?quick_pull=1&body=Fixes%20%23900)"]
  runs: [52000000040]
- name: "a doctor's report"
  title: "CI failure investigation - Run #4821"
  body: "## Summary\nLint failed after #611.\n\n## Failure details\n- **Run**: [52000000050](https://github.com/acme/widgets/actions/runs/52000000050)\n- **Job ID**: 71000000077\n- **Commit**: 9f2c1e7\n\n## Possible causes\n1. The linter was upgraded\n2. A generated file was committed\n\n## Recommended actions\n- [ ] Run the formatter\n- [ ] Pin the linter\n\n## Prevention strategies\n1. Add a pre-commit hook\n2. Require the lint check"
  runs: [52000000050]
  refs: [611]
- name: "artifact, attempt and foreign links"
  title: "Screenshots differ"
  body: "First try: https://github.com/acme/widgets/actions/runs/52000000061/attempts/1, second: https://github.com/acme/widgets/actions/runs/52000000061/attempts/2.\nThe diff is in https://github.com/acme/widgets/actions/runs/52000000062/artifacts/3300000019.\nUpstream sees it too: https://github.com/browser/engine/actions/runs/52000000999 and browser/engine#4410, https://github.com/browser/engine/issues/4388.\nOurs began with acme/widgets#505."
  runs: [52000000061, 52000000062]
  refs: [505]
- name: "alternatives considered in a feature form"
  title: "Add a merge queue"
  body: "### Is your request related to a problem?\n\nMain breaks when two green pull requests meet.\n\n### Describe the solution you'd like\n\nTurn on the merge queue.\n\n### Describe alternatives you've considered\n\n- Requiring branches to be up to date: too slow.\n- A merge bot: one more thing to host.\n\n### Additional context\n\nSee #208."
  refs: [208]
- name: "steps to reproduce, expected and actual"
  title: "Cache restore hangs"
  body: "### Steps to reproduce\n\n1. Push to a branch\n2. Cancel the run while it saves, or let it time out\n3. Push again\n\n### Which runners are affected?\n\n- [x] Linux\n- [ ] macOS\n- [ ] Windows\n\n### Have you searched for duplicates?\n\n- [x] Yes"
- name: "fixes that are all to be done"
  title: "Deploys time out"
  body: "## Proposed fix\n\n1. Raise the timeout to 20 minutes.\n2. Add a health check before switching traffic.\n3. Alert when a deploy takes over 10.\n\n## Acceptance criteria\n\n- [ ] Five deploys in a row pass"
- name: "command line options"
  title: "Document the runner script"
  body: "The script takes these options:\n\n- `--shard N` runs one shard\n- `--retry` restarts failed tests\n- `--json` prints a report\n\nNone of them is in the README."
- name: "hypotheses"
  title: "Segfault on arm64 only"
  body: "Seen in [the nightly](https://github.com/acme/widgets/actions/runs/52000000081/job/71000000090#step:7:113). There are two possibilities:\n\n1. The compiler miscompiles the hash loop.\n2. We read past the end of the buffer.\n\nI will run it under the sanitizer to find out."
  runs: [52000000081]
- name: "numbers that are no references"
  title: "Build #3310 failed"
  body: "Step #4 of build #3310 failed with colour `#112233` missing, see PR#218 and GH-219.\n\n```\n#12 [build 4/9] RUN make\n#12 ERROR: exit code 2\n```\n\nWorkflow run ID: `52000000091`, check suite 48000000001, at 1772000000."
  runs: [52000000091]
  refs: [218, 219]
- name: "a list of runs under a lead"
  title: "TestReconnect is flaky"
  body: "Failing runs:\n- 52000000101 (main)\n- 52000000102 (#455)\n\nPassing on the same commit: 52000000103.\n\nArtifact 3300000555 has the dump."
  runs: [52000000101, 52000000102, 52000000103]
  refs: [455]
- name: "dependency dashboard"
  title: "Dependency Dashboard"
  body: "This issue lists updates.\n\n## Rate-limited\n\nTick a box to create its pull request now.\n\n- [ ] <!-- a -->Update eslint to v10\n- [ ] <!-- b -->Update vite to v8\n\n## Open\n\n- [ ] <!-- c -->[Update node to v24](../pull/361)"
  refs: [361]
- name: "a diagnostic either question"
  title: "Job is killed"
  body: "Exit code 137."
  replies: ["bo: Is this on the hosted runner or on ours? Does it happen every time or only sometimes?"]
- name: "a table of results"
  title: "Matrix status"
  body: "| # | Job | Result | Run |\n|---|---|---|---|\n| 1 | linux | pass | [#881](https://github.com/acme/widgets/actions/runs/52000000111) |\n| 2 | macos | fail | [#882](https://github.com/acme/widgets/actions/runs/52000000112) |\n\nCan someone look at macOS?"
  runs: [52000000111, 52000000112]
- name: "workarounds tried"
  title: "pip cannot resolve"
  body: "Approaches I have tried:\n\n1. Clearing the cache — same error\n2. Pinning pip — same error\n3. Using uv — a different error\n\nAny ideas?"
- name: "phases"
  title: "Move CI to reusable workflows"
  body: "## Plan\n\n### Phase 1: Extract the build job\n### Phase 2: Extract the tests\n### Phase 3: Delete the old files\n\nDoes this order make sense?"
- name: "a decided record in the body"
  title: "ADR: where previews are hosted"
  body: "## Status\nAccepted\n\n## Considered options\n* Pages\n* A bucket behind the CDN\n\n## Decision outcome\nChosen option: \"A bucket behind the CDN\", because it allows one preview per branch."
- name: "rerun commands"
  title: "main is red"
  body: "`gh run view 52000000131 --job 71000000300 --log-failed` shows a DNS error."
  replies: ["bo: Re-ran it (52000000131, attempt 2). Same as issue 388, and like https://github.com/acme/widgets/issues/301#issuecomment-2900000001. Unrelated to https://github.com/acme/widgets/discussions/12."]
  runs: [52000000131]
  refs: [388, 301]
- name: "a list of things that do and do not"
  title: "What counts as flaky?"
  body: "Some ways this can fail:\n\n- the port is taken\n- the container is not ready\n- DNS is slow\n\nAll three need handling."
- name: "went with, in other words"
  title: "Docs build needs too much memory"
  body: "I can think of a couple of fixes:\n\n- build each language separately\n- raise the heap limit"
  replies: ["dev: Ended up raising the heap limit in #488. Closing."]
  refs: [488]
- name: "a maintainer's numbered answers to questions"
  title: "Questions before I port the job"
  body: "1. Do we still need Python 3.8?\n2. Should the cache be per branch or shared?"
  replies: ["ana: 1. No.\n2. Shared."]
- name: "a weekly report with recommendations"
  title: "Weekly CI health"
  body: "## Top failures\n1. `test_login` — 14 failures ([§53000000021](https://github.com/acme/widgets/actions/runs/53000000021))\n2. `test_export` — 6 failures\n\n## Recommendations\n1. **Quarantine** `test_login` or fix its fixture.\n2. **Raise** the export timeout.\n3. **Review** the retry policy.\n\n> AI generated by [Health](https://github.com/acme/widgets/actions/runs/53000000022)"
  runs: [53000000021, 53000000022]
- name: "troubleshooting advice"
  title: "Token is rejected"
  body: "The job ended with 401."
  replies: ["helper[bot]: This usually has one of these causes:\n\n- The secret expired\n- The secret is not shared with this repository\n- The job runs from a fork\n\nThings to check:\n1. Open the settings\n2. Look at the expiry date"]
- name: "a timeline with many numbers"
  title: "Postmortem: main red for six hours"
  body: "- 09:02 #880 merged (`4be19a0`)\n- 09:20 run 53000000031 fails, job 72000000001\n- 11:45 revert opened as acme/widgets#884\n- 15:10 green: https://github.com/acme/widgets/actions/runs/53000000032?check_suite_focus=true\n\nAction items:\n- [ ] Require the slow suite (#890)\n- [ ] Alert on red main (acme/infra#77)"
  runs: [53000000031, 53000000032]
  refs: [880, 884, 890]
- name: "a pull request template"
  title: "Bump the runner image"
  body: "## Type of change\n- [ ] Bug fix\n- [x] Maintenance\n- [ ] Breaking change\n\n## How was this tested?\n- [ ] Unit tests\n- [ ] By hand\n\nCloses #45"
  refs: [45]
- name: "a log that looks like options"
  title: "Installer hangs in CI"
  body: "It waits for input:\n\n```\nSelect an option:\n1) Proceed with installation\n2) Customize\n3) Cancel\n```\n\nWe need to pass `-y`. Run: https://github.com/acme/widgets/actions/runs/53000000041/job/72000000009"
  runs: [53000000041]
- name: "whether in an acceptance list"
  title: "Nightly has failed for 30 days"
  body: "## Acceptance criteria\n- [ ] Find the first bad commit\n- [ ] Decide whether to fix or remove the job\n- [ ] Nightly is green or gone\n\nLatest: https://github.com/acme/widgets/actions/runs/53000000051"
  runs: [53000000051]
- name: "scenarios"
  title: "Behaviour of the retry wrapper"
  body: "### Scenario A: the first try passes\nNothing is logged.\n\n### Scenario B: the second try passes\nA warning is logged.\n\nBoth need tests."
- name: "lettered findings"
  title: "Three defects in the deploy script"
  body: "A. It ignores the exit code of `rsync`.\nB. It logs the token.\nC. It has no timeout.\n\nI will fix all of them in one pull request."
- name: "failed jobs table"
  title: "Nightly failed on 2026-03-02"
  body: "| Job | Conclusion | Link |\n|---|---|---|\n| build (arm) | failure | [72000000011](https://github.com/acme/widgets/actions/runs/54000000011/job/72000000011) |\n| test (win) | cancelled | [72000000012](https://github.com/acme/widgets/actions/runs/54000000011/job/72000000012) |\n\nPrevious failure: #870. Close this issue or comment `/retry`."
  runs: [54000000011]
  refs: [870]
- name: "suggestions that add up"
  title: "Harden the workflows"
  body: "Suggestions:\n\n1. Pin actions by hash.\n2. Set default permissions to read.\n3. Add a timeout to every job.\n\nI can do all of these in one PR."
- name: "environment and versions"
  title: "Action fails with ENOENT"
  body: "**Version:** v4\n**Options used:**\n- cache: true\n- node-version: 22\n\n**Platform**\n- [x] Ubuntu\n- [ ] Windows\n\nOur run is private; a public one is https://github.com/someone/demo/actions/runs/54000000999."
- name: "recommended and fallback"
  title: "Provenance step fails on forks"
  body: "## Recommended fix\nSkip the step unless the event is a push.\n\n## Alternatives considered\n1. Granting `id-token: write` to forks. Unsafe.\n2. Removing provenance. We promised it in #19."
  refs: [19]
- name: "a list of ways it was verified"
  title: "Cache fix"
  body: "Verified in two ways:\n\n1. Run the workflow twice and compare times\n2. Delete the cache and run again\n\nRuns: 54000000031, 54000000032."
  runs: [54000000031, 54000000032]
- name: "expected behaviour with either"
  title: "Job passes although tests fail"
  body: "### Expected behavior\nThe job should either fail or print a warning.\n\n### Actual behavior\nIt is green."
- name: "thoughts on a single proposal with steps"
  title: "Speed up CI"
  body: "I propose that we:\n\n- cache dependencies\n- run lint in parallel\n- drop the duplicate build\n\nThoughts?"
- name: "a triage comment with a list of labels"
  title: "Crash in the exporter test"
  body: "It segfaults."
  replies: ["triage[bot]: ### Triage\n\n- **Type:** bug\n- **Priority:** medium\n- **Possible duplicates:** #140, #152\n\n**Suggested next steps**\n1. Attach the core dump\n2. Bisect between 2.1 and 2.2"]
  refs: [140, 152]
- name: "a flaky test report with run numbers"
  title: "Flaky: TestLease"
  body: "| Date | Run | Attempt | Branch |\n|---|---|---|---|\n| 03-01 | [#1412](https://github.com/acme/widgets/actions/runs/55000000011) | 1 | main |\n| 03-02 | [#1420](https://github.com/acme/widgets/actions/runs/55000000012/attempts/2) | 2 | PR #77 |\n\nSeed: 17720000001"
  runs: [55000000011, 55000000012]
  refs: [77]
- name: "trade-offs under plain numbered headings"
  title: "Make the nightly trustworthy"
  body: "## Design choices\n\n### 1. Use a lockfile\nWe will commit it.\n\n### 2. Run on one OS\nWe will use Linux.\n\n### 3. Alert in chat\nWe will use the existing hook."
- name: "workaround list for users"
  title: "Install fails on Alpine"
  body: "This is a known problem, tracked in libc/musl#88 and #414.\n\n## What happens\n- The binary is linked against glibc\n- The loader is missing\n\n## Impact\n- Alpine jobs cannot use the action"
  refs: [414]
- name: "error text with options"
  title: "CLI rejects the flag"
  body: "```\nerror: unknown option '--frozen'\n```\n\nValid options:\n- `--locked`\n- `--offline`\n\nThe workflow still passes the old one."
- name: "a table with decision rows"
  title: "Open items before launch"
  body: "| Decision | Owner | Status |\n|---|---|---|\n| Registry name | ana | open |\n| Signing | bo | done in #5 |"
  refs: [5]
- name: "yes or no approval"
  title: "Delete 300 old caches?"
  body: "They are all older than 90 days. Reply `approve` to delete them."
- name: "a runbook"
  title: "Rotate the signing key"
  body: "When the key expires:\n\n1. Generate a new one.\n2. Choose a passphrase.\n3. Store it in the vault or, failing that, in a secret.\n4. Run the release."
- name: "sub-issues"
  title: "Epic: faster CI"
  body: "- [x] #101\n- [ ] #102\n- [ ] https://github.com/acme/widgets/issues/103\n- [ ] other/tools#5\n\nWhich should be done first is up to the assignee."
  refs: [101, 102, 103]
- name: "a comparison of tools that is no call"
  title: "Benchmark results"
  body: "| Approach | Time | Memory |\n|---|---|---|\n| before | 41 s | 900 MB |\n| after | 12 s | 300 MB |\n\nMerged in #73."
  refs: [73]
- name: "a bot retries and reports"
  title: "Deploy failed"
  body: "Run 56000000011 failed."
  replies: ["ci[bot]: Attempt 2/3: run 56000000012 failed.\nRemaining actions:\n1. Retry once more\n2. Escalate to a human"]
  runs: [56000000011, 56000000012]
- name: "possible fix singular with ordered steps"
  title: "Race in the teardown"
  body: "## Possible fix\n1. Stop the server first\n2. Then close the database\n3. Finally remove the directory"
- name: "links to job logs only"
  title: "Windows red"
  body: "[log](https://github.com/acme/widgets/runs/73000000055?check_suite_focus=true) and [workflow](https://github.com/acme/widgets/actions/workflows/ci.yml), commit https://github.com/acme/widgets/pull/90/commits/1234567, <https://github.com/acme/widgets/actions/runs/56000000021>."
  runs: [56000000021]
  refs: [90]
- name: "an explanation of two modes"
  title: "Why the cache misses"
  body: "The action has two modes:\n\n- **restore** only reads\n- **save** only writes\n\nWe use the wrong one."
- name: "a status report by an agent"
  title: "Investigate the hang"
  body: "It hangs at exit."
  replies: ["agent[bot]: ## Findings\n1. **The pool is never closed.**\n2. **The timer is not stopped.**\n\n## Changes made\n- Close the pool\n- Stop the timer\n\nVerified in https://github.com/acme/widgets/actions/runs/57000000011."]
  runs: [57000000011]
- name: "a nightly bot that lists failures"
  title: "Scheduled run failed"
  body: "The following jobs failed in [this run](https://github.com/acme/widgets/actions/runs/57000000021):\n\n1. `test (3.12, windows)`\n2. `docs`\n\nPlease fix them or close this issue."
  replies: ["ci[bot]: Still failing: https://github.com/acme/widgets/actions/runs/57000000022"]
  runs: [57000000021, 57000000022]
- name: "open questions with sub-choices"
  title: "Design: result cache"
  body: "## Open questions\n\n1. Where is it stored? (disk or bucket)\n2. How long is it kept?\n3. Who may clear it?"
- name: "mitigation now and later"
  title: "Registry outage"
  body: "## Mitigation\n**Short term:** retry the pull.\n\n**Long term:** mirror the images.\n\nRuns affected: 57000000031, 57000000032 and 57000000033."
  runs: [57000000031, 57000000032, 57000000033]
- name: "a form with dropdown answers"
  title: "CI is slow"
  body: "### Area\nCI\n\n### Possible solution\n_No response_\n\n### Are you willing to submit a PR?\n- [ ] Yes, I am willing\n- [ ] No"
- name: "tiers that build on each other"
  title: "Improve flake handling"
  body: "### Tier 1: detect\n### Tier 2: report\n### Tier 3: quarantine\n\nEach builds on the one before."
