- name: the decision we need
  by: ci[bot]
  body: "The cache step has failed four nights running.\n\nThe decision we need:\n\n1. Drop the cache step\n2. Move the cache to the artifact store"
  options: [Drop the cache step, Move the cache to the artifact store]
- name: a judgement that is the owner's
  by: ci[bot]
  body: "I stopped here. This is a judgement call for the owner:\n\n1. Raise the limit to 90 seconds\n2. Split the suite into two shards\n3. Leave the suite as it is"
  options: [Raise the limit to 90 seconds, Split the suite into two shards, Leave the suite as it is]
- name: a fork in the road
  body: "### The fork\n\n- **Keep the shim.** One more release of warnings.\n- **Remove the shim.** Breaks two plugins.\n\nI have no strong view; tell me which and I will do it."
  options: [Keep the shim. One more release of warnings., Remove the shim. Breaks two plugins.]
- name: to unblock, do one thing
  by: ci[bot]
  body: "The signing key expired.\n\n**To unblock, a maintainer can do ONE of:**\n\n- Rotate the key in the vault\n- Turn signing off for nightly builds"
  options: [Rotate the key in the vault, Turn signing off for nightly builds]
- name: two remedies
  body: "There are two remedies, and they conflict:\n\n1. Pin the browser to the last good build.\n2. Regenerate every screenshot."
  options: [Pin the browser to the last good build., Regenerate every screenshot.]
- name: answer with a number
  by: ci[bot]
  body: "Migration 42 locks the table for nine minutes.\n\n1. Run it in the Sunday window\n2. Rewrite it in batches\n\nAnswer with 1 or 2 and I will carry on."
  options: [Run it in the Sunday window, Rewrite it in batches]
- name: what I need from you
  by: ci[bot]
  body: "## What happened\n\n1. The build started\n2. The linker ran out of memory\n\n## What I need from you\n\nA choice between these:\n\n* a larger runner\n* thin link-time optimisation"
  options: [a larger runner, thin link-time optimisation]
- name: routes in a table
  body: "| # | Route | Effort | Risk |\n|---|---|---|---|\n| 1 | Mock the clock | small | low |\n| 2 | Run a time server | large | medium |\n\nOwner to choose."
  options: [Mock the clock, Run a time server]
- name: a list in HTML
  body: "<p>How should this be resolved?</p>\n<ol>\n<li>Quarantine the test</li>\n<li>Revert the driver upgrade</li>\n</ol>"
  options: [Quarantine the test, Revert the driver upgrade]
- name: keys with a prefix
  body: "Options\n\n- **O1** — keep polling\n- **O2** — switch to webhooks\n- **O3** — do both behind a flag"
  options: [O1 — keep polling, O2 — switch to webhooks, O3 — do both behind a flag]
- name: either and or as items
  body: "We have to settle this before the release.\n\n- Either we drop support for the old kernel,\n- or we carry the patch ourselves."
  options: ["Either we drop support for the old kernel,", or we carry the patch ourselves.]
- name: needs a ruling
  by: ci[bot]
  body: "**Needs an owner ruling**\n\n1. Count a skipped probe as a failure\n2. Count it as a pass and log it"
  options: [Count a skipped probe as a failure, Count it as a pass and log it]
- name: up to the maintainers
  body: "It is up to the maintainers whether to vendor the parser or wait for the next upstream release."
  options: [vendor the parser, wait for the next upstream release]
- name: a choice between in a sentence
  by: ci[bot]
  body: "A maintainer has to choose between raising the quota and deleting old artifacts."
  options: [raising the quota, deleting old artifacts]
- name: votes by reaction
  body: "Vote with a reaction:\n\n- 👍 keep the nightly run\n- 🎉 run it weekly"
  options: [👍 keep the nightly run, 🎉 run it weekly]
- name: courses of action
  by: ci[bot]
  body: "Three courses of action are open:\n\n1) Retry the upload\n2) Skip the upload on forks\n3) Fail the build"
  options: [Retry the upload, Skip the upload on forks, Fail the build]
- name: a question with context between
  body: "**Question for @ana:** what do you want done about the arm job?\n\nIt has been red since Monday and nobody depends on it.\n\n1. Delete it\n2. Mark it as allowed to fail"
  options: [Delete it, Mark it as allowed to fail]
- name: tracks as headings
  body: "We cannot afford both.\n\n#### Track A — faster runners\n\nCosts money.\n\n#### Track B — fewer tests\n\nCosts coverage.\n\nWhich gets funded?"
  options: [faster runners, fewer tests]
- name: options after a rule and a root cause
  by: ci[bot]
  body: "**Root cause**\n1. The fixture is shared\n2. Two workers write to it\n\n---\n\n**Suggested resolutions (select one)**\n1. Give each worker a copy\n2. Run the file serially\n\n**Next steps**\n1. Open a branch\n2. Run it 50 times"
  options: [Give each worker a copy, Run the file serially]
- name: guidance wanted
  by: ci[bot]
  body: "I need guidance before going further. I can:\n\n- regenerate the lock file, which upgrades 40 packages\n- edit the one entry by hand"
  options: ["regenerate the lock file, which upgrades 40 packages", edit the one entry by hand]
- {name: a runbook, by: "ci[bot]", body: "To recover the queue:\n\n1. Stop the worker\n2. Delete the lock\n3. Start the worker\n\nLet me know when that is done."}
- {name: a record of why, body: "The decision was made last week for these reasons:\n\n1. The proxy is slow\n2. The wheels are small"}
- {name: what a decision touches, body: "This decision affects:\n\n1. The release job\n2. The docs job"}
- {name: failing tests under a question, by: "ci[bot]", body: "Which tests failed?\n\n1. TestCart\n2. TestCheckout"}
- {name: two things are needed, by: "ci[bot]", body: "Two things are needed from a maintainer:\n\n1. Add the secret\n2. Approve the workflow"}
- {name: a template's boxes, body: "### Before you submit\n\n- [x] I searched for duplicates\n- [ ] I tried the latest version\n\n### Would you like to send a patch?\n\nMaybe later."}
- {name: phases, body: "## Rollout\n\n### Phase 1: shadow mode\n\n### Phase 2: enforce on main\n\n### Phase 3: enforce everywhere"}
- {name: a tool's modes, body: "The linter runs in one of two modes, which the log does not show:\n\n- strict, on main\n- lax, on branches"}
- {name: number two, body: &call "Options:\n1. Quarantine the test\n2. Revert the driver upgrade\n3. Raise the timeout", replies: ["ana: Number two, and tell the driver team."], settled: "@ana picked 2"}
- {name: an order, body: *call, replies: ["ana: Revert the driver upgrade. We can try again next sprint."], settled: "@ana picked 2"}
- {name: my call is, body: *call, replies: ["ana: Had a look. My call is option 3."], settled: "@ana picked 3"}
- {name: green light, body: *call, replies: ["ana: Green light for option 1."], settled: "@ana picked 1"}
- {name: the way to go, body: *call, replies: ["ana: We talked at stand-up and option 2 is the way to go."], settled: "@ana picked 2"}
- {name: a slash command, body: *call, replies: ["ana: /approve option 3"], settled: "@ana picked 3"}
- {name: run with it, body: *call, replies: ["ana: Thanks for the write-up! Let's run with 1 and revisit in May."], settled: "@ana picked 1"}
- {name: a bot notes a sign-off, body: *call, replies: ["ci[bot]: @ana signed off on option 2, so I am preparing the revert."], settled: "@ci[bot] recorded that 2 was chosen"}
- {name: a bot notes a confirmation, body: *call, replies: ["ci[bot]: Direction confirmed by the owner: Option 1. Removing the label."], settled: "@ci[bot] recorded that 1 was chosen"}
- {name: ruling one out, body: *call, replies: ["ana: Definitely not 3. I need to ask Bo about the rest."], options: &open [Quarantine the test, Revert the driver upgrade, Raise the timeout]}
- {name: a bot prepares one, body: *call, replies: ["ci[bot]: I have a patch ready for option 2 in case it is selected. Nothing is merged."], options: *open}
- {name: putting it off, body: *call, replies: ["ana: Let's decide on Monday. Option 1 looks cheapest so far."], options: *open}
- {name: a bold request, by: "ci[bot]", body: "Auto-fix gave up after two tries.\n\n**Decision needed from a maintainer**\n\n1. Rebase onto main by hand\n2. Close it and regenerate", options: [Rebase onto main by hand, Close it and regenerate]}
- {name: ways it could be handled, body: "Some ways this could be handled:\n\n- Ignore the warning\n- Upgrade the compiler", options: [Ignore the warning, Upgrade the compiler]}
- {name: either in bold, body: "## Proposed fix\n\n**Either** stub the network in this test **or** move it to the nightly suite.", options: [stub the network in this test, move it to the nightly suite]}
- {name: the forks, by: "ci[bot]", body: "Escalating. The forks as I see them:\n\n1. Keep retrying\n2. Stop filing this finding", options: [Keep retrying, Stop filing this finding]}
- {name: resolution paths, body: "### Resolution paths\n\n1. Bump the base image\n2. Pin openssl\n\nRecommend 1.", options: [Bump the base image, Pin openssl]}
- {name: what should happen, body: "What should happen when the quota is gone?\n\na. Fail the job\nb. Skip the job", options: [Fail the job, Skip the job]}
- {name: whether we, by: "ci[bot]", body: "A human should weigh in on whether we:\n\n- accept the slowdown\n- revert the change", options: [accept the slowdown, revert the change]}
- {name: open to either, body: "Ideas, cheapest first:\n\n1. Add a retry\n2. Mirror the archive\n\nOpen to either.", options: [Add a retry, Mirror the archive]}
- {name: actions required, by: "ci[bot]", body: "### Action required\n\n1. Renew the certificate\n2. Re-run the job"}
- {name: a timeline, body: "Timeline:\n\n1. Monday, first failure\n2. Tuesday, the owner was paged"}
- {name: files to review, by: "ci[bot]", body: "Files that need a human review:\n\n- go.mod\n- ci.yml"}
- {name: what was ruled out, body: "Checked and ruled out:\n\n- the disk\n- the clock\n\nAny other ideas?"}
- {name: fine by me, body: &c "Options:\nA. Mirror the archive\nB. Add a retry\nC. Drop the step", replies: ["ana: B is fine by me, go ahead."], settled: "@ana picked B"}
- {name: just do it, body: *c, replies: ["ana: Let's just drop the step."], settled: "@ana picked C"}
- {name: choosing, body: *c, replies: ["ana: I'm choosing A."], settled: "@ana picked A"}
- {name: one for now, body: *c, replies: ["ana: Do C for now, A later."], settled: "@ana picked C"}
- {name: a decision received, body: *c, replies: ["ci[bot]: Maintainer decision received: Option B. Starting."], settled: "@ci[bot] recorded that B was chosen"}
- {name: a question about one, body: *c, replies: ["ana: How much would A cost?"], options: &o [Mirror the archive, Add a retry, Drop the step]}
- {name: a drafted spec, body: *c, replies: ["ci[bot]: Drafted a spec for Option B while this waits."], options: *o}
- {name: a doubt, body: *c, replies: ["ana: Not sure B is enough."], options: *o}
