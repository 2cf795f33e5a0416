- name: "an owner's ruling"
  title: "The licence scan blocks every release"
  body: "Two ways out:\n\n- (a) allow-list the three packages\n- (b) replace them"
  replies: ["ana: **Owner ruling (2026-03-04): (a).** Replacing them is tracked in #77."]
  settled: "@ana picked a"
  refs: [77]
- name: "a decision heading with deliverables"
  title: "Dates shift by a day on the runners"
  body: "## Options\n\n1. **Pin the zone to UTC** in the decoder.\n2. **Document the behaviour** and leave it."
  replies: ["ana: ## Decision: option 1 — pin UTC, in 4.0\n\nNo longer blocked. To deliver:\n\n1. Change the decoder\n2. Remove the special case\n3. Add a changelog entry"]
  settled: "@ana picked 1"
- name: "a pick in passing"
  title: "Benchmarks are noisy"
  body: "We could:\n\na. run them on a dedicated machine\nb. count instructions instead of time"
  replies: ["ana: Thanks for writing this up. b makes the most sense to me, go ahead."]
  settled: "@ana picked b"
- name: "a bot records with fields"
  title: "Pick a home for the fixtures"
  body: "**Option A** — keep them in git LFS\n**Option B** — download them from a bucket"
  replies: ["scribe[bot]: ### ✅ Decision logged\n\n| Field | Value |\n|---|---|\n| Chosen | Option B |\n| By | @ana |"]
  settled: "@scribe[bot] recorded that B was chosen"
- name: "closed by a pull request that names the option"
  title: "Stale bot closes real bugs"
  body: "## Options\n- **A:** exempt the `bug` label\n- **B:** remove the bot"
  replies: ["ana: Fixed by #640 (option A)."]
  settled: "@ana picked A"
  refs: [640]
- name: "a pick by quoting"
  title: "Tests need network"
  body: "Ways forward:\n\n- Record the responses\n- Mark the tests as optional\n- Run a stub server"
  replies: ["ana: > Run a stub server\n\nThis one, please."]
  settled: "@ana picked 3"
- name: "solution labels in bold"
  title: "Windows checkout changes line ends"
  body: "**Solution 1 (preferred):** add a `.gitattributes`.\n\n**Solution 2:** set `core.autocrlf false` in the workflow."
  replies: ["bo: +1 for solution 1", "ana: Agreed, will do that tomorrow."]
  settled: "@ana picked 1"
- name: "an agent proceeds as told"
  title: "Remove the legacy exporter?"
  body: "## Decision needed\n\n- **Remove** — delete the code and its tests\n- **Deprecate** — warn for one release\n- **Keep** — fix the tests"
  replies: ["ana: Deprecate."]
  settled: "@ana picked 2"
- name: "a pick that thanks and restates"
  title: "Wheel builds take two hours"
  body: "How do we want to cut this down?\n\n1. Drop PyPy wheels\n2. Build only on tags\n3. Use the stable ABI"
  replies: ["bo: 2 would hide breakage until release day.", "ana: Right. Stable ABI then, it removes most of the matrix. @bo can you take it?"]
  settled: "@ana picked 3"
- name: "a bot's brief after the ruling"
  title: "Retire the old API tests?"
  body: "**Choices**\n1. Delete them\n2. Port them"
  replies: ["triage[bot]: ## Agent brief\n\n**Category:** cleanup\n**Direction (from maintainer):** Option 2, port them.\n\n**Acceptance criteria**\n- [ ] All 14 tests run against v2\n- [ ] The v1 client is gone"]
  settled: "@triage[bot] recorded that 2 was chosen"
- name: "a pick with a caveat after it"
  title: "Sanitizer job is too slow"
  body: "Options:\n(1) nightly only\n(2) only changed packages"
  replies: ["ana: (1) is fine by me. We can always move it back if regressions slip through."]
  settled: "@ana picked 1"
- name: "a bot closes by ticket status"
  title: "Cache key ignores the OS"
  body: "Possible approaches:\n1. Add the OS to the key\n2. Use separate caches"
  replies: ["agent[bot]: ✅ Completed. Per the maintainer's comment, Approach 1 was applied in #91."]
  settled: "@agent[bot] recorded that 1 was chosen"
  refs: [91]
- name: "a pick in the second paragraph"
  title: "Monthly quota runs out"
  body: "What are our options?\n\n- Buy more minutes\n- Self-host two runners\n- Cancel superseded runs"
  replies: ["ana: Thanks all, and sorry for the slow reply.\n\nSelf-hosting is more than we can look after. We'll cancel superseded runs and look again in June."]
  settled: "@ana picked 3"
- name: "sgtm"
  title: "Too many required checks"
  body: "Options:\n1. One summary job\n2. Keep the list in Terraform"
  replies: ["ana: Option 1 SGTM."]
  settled: "@ana picked 1"
- name: "an implementer's note"
  title: "Quota errors in the tests"
  body: "Candidate fixes: (a) back off and retry; (b) share one client; (c) mock the API."
  replies: ["dev: Done in #212 — took (b), plus a small retry."]
  settled: "@dev picked b"
  refs: [212]
- name: "the second, informally"
  title: "Flaky websocket test"
  body: "I see two ways forward: we bump the timeout, or we rewrite it with a fake clock."
  replies: ["ana: The latter please, timeouts only move the problem."]
  settled: "@ana picked 2"
- name: "a bot records an approval by description"
  title: "Retention of logs"
  body: "Options:\nA. Keep logs for 30 days\nB. Ship logs to the archive bucket"
  replies: ["scribe[bot]: 📌 @ana approved shipping logs to the archive bucket. Moving to ready."]
  settled: "@scribe[bot] recorded that B was chosen"
- name: "variant names"
  title: "Naming of the nightly tag"
  body: "Variant A: `nightly`\nVariant B: `nightly-YYYYMMDD`\n\nVotes welcome."
  replies: ["bo: B", "stranger: A"]
  settled: "@bo picked B"
- name: "a decision record comment from an agent"
  title: "Keep the Intel mac build?"
  body: "1. Keep it until the image is retired\n2. Drop it now\n\nWhich one?"
  replies: ["agent[bot]: ## Decision record\n\n**Outcome:** Option 1 (keep until retirement)\n**Decided by:** @ana\n**Rejected:** Option 2"]
  settled: "@agent[bot] recorded that 1 was chosen"
- name: "a reply that does the opposite of the recommendation"
  title: "Cache poisoning risk"
  body: "**Options**\n1. Disable the cache for releases (recommended)\n2. Sign the cache"
  replies: ["ana: I know 1 is recommended, but releases are slow enough already. We're going with signing the cache."]
  settled: "@ana picked 2"
- name: "a stale question then a checklist"
  title: "Move the docs"
  body: "Where should the docs live?\n\n- [ ] In this repository\n- [ ] In their own repository"
  replies: ["ana: Own repository. I've created it."]
  settled: "@ana picked 2"
- name: "a bot closes as completed with the option"
  title: "Unused secrets"
  body: "**Option A**: delete them. **Option B**: rotate them."
  replies: ["agent[bot]: Closing: went with Option A, all four are deleted."]
  settled: "@agent[bot] recorded that A was chosen"
- name: "a pick as an instruction with details"
  title: "Deprecated set-output"
  body: "Fix options:\n1. Patch our fork of the action\n2. Replace it with a script"
  replies: ["ana: @agent Use option 2. Keep the output names the same, and don't touch the other workflows.", "agent[bot]: On it. Plan:\n- [ ] Write the script\n- [ ] Swap the step"]
  settled: "@ana picked 2"
- name: "consensus in a meeting note"
  title: "Supported versions"
  body: "Proposal A: last two majors\nProposal B: everything not end-of-life"
  replies: ["ana: From today's meeting: we landed on Proposal B."]
  settled: "@ana picked B"
- name: "hybrid pick"
  title: "Noisy alerts"
  body: "Options:\nA. Alert on the second failure\nB. A daily digest\nC. No alerts"
  replies: ["ana: Let's do a mix of A and B: digest by default, alert for main."]
  settled: "@ana picked A"
- name: "a reply that agrees with the recommendation"
  title: "Old Node in the image"
  body: "## Options\n1. Upgrade the image\n2. Install Node in a step\n\nRecommendation: 1."
  replies: ["ana: Agree with the recommendation, go ahead."]
  settled: "@ana answered"
- name: "a pick in capitals with a full stop"
  title: "Where to pin"
  body: "OPTION A: in the workflow\nOPTION B: in a version file"
  replies: ["ana: Let's go w/ B."]
  settled: "@ana picked B"
- name: "an edit in the body says decided"
  title: "Arm runner"
  body: "**Update: we decided on option 2, see below.**\n\nOptions:\n1. Emulate\n2. Rent native machines"
  settled: "@dev picked 2"
- name: "a decided label in bold with words"
  title: "Merge strategy"
  body: "Which do we want?\n- Squash only\n- Allow rebase too"
  replies: ["ana: **Decided:** squash only."]
  settled: "@ana answered"
- name: "a thumbs up pick with the name"
  title: "Default shell"
  body: "Option 1: bash everywhere\nOption 2: pwsh on Windows"
  replies: ["ana: Yep, option 1 makes sense to me. Feel free to send a PR."]
  settled: "@ana picked 1"
- name: "a pick with will go"
  title: "Go version"
  body: "Options:\n1. Follow stable\n2. Pin the minor"
  replies: ["dev: No objections in a week, so I'll go with pinning the minor."]
  settled: "@dev picked 2"
- name: "a pick after a heading"
  title: "Too many nightlies"
  body: "Options:\n1. Merge the three workflows\n2. Stagger them"
  replies: ["ana: ### Update\n\nTalked it over with @bo. We will go with **option 1**.\n\nNext:\n- [ ] merge the files"]
  settled: "@ana picked 1"
- name: "a maintainer's short no to one and yes to another"
  title: "Test in a browser?"
  body: "1. Option 1: real browser\n2. Option 2: simulated DOM"
  replies: ["ana: No real browsers in CI please. Option 2."]
  settled: "@ana picked 2"
- name: "option in a task list under a decision heading, ticked"
  title: "Default branch protection"
  body: "### Decision required\n- [x] Require one review\n- [ ] Require two reviews"
  settled: "1 is ticked"
- name: "an agent says it will implement the chosen"
  title: "Cleanup job"
  body: "Approach A: nightly cron\nApproach B: on branch delete"
  replies: ["ana: B is the better fit. Please implement that."]
  settled: "@ana picked B"
