- name: options after a long analysis, then criteria
  body: |
    ## Problem
    The nightly job is killed. There are two ways it shows up:
    - exit 137
    - a lost runner

    ## Proposed fix

    Any of these would do, cheapest first:

    1. **Lower the parallelism.** One line.
       - costs four minutes
    2. **Use a larger runner.** Needs budget.
    3. **Stream the fixture** instead of loading it.

    ## Acceptance criteria
    - [ ] One of the options above is in place
    - [ ] Ten green nights
  options: [Lower the parallelism. One line., Use a larger runner. Needs budget., Stream the fixture instead of loading it.]
- name: a paragraph and a table between heading and options
  body: |
    ## Options

    Timings are from my laptop. They vary a lot.

    | step | seconds |
    |---|---|
    | link | 80 |

    **1. Use a faster linker**

    It is packaged everywhere.

    **2. Link dynamically**

    Only for tests.
  options: [Use a faster linker, Link dynamically]
- name: a few things we could do
  body: "A few things we could do here:\n\n* drop the old matrix leg\n* allow it to fail\n\nI have no strong opinion."
  options: [drop the old matrix leg, allow it to fail]
- name: what to do about it
  body: "Not sure what the best fix is. Some ideas:\n\n- retry on 502\n- switch registries\n\nThoughts?"
  options: [retry on 502, switch registries]
- name: singular heading with or
  body: "### Suggested fix\n\nEither:\n- remove the badge\n- restore the workflow"
  options: [remove the badge, restore the workflow]
- name: either and or as bullets
  body: "### Fix\n\n- Either remove the badge,\n- or restore the workflow."
  options: ["Either remove the badge,", or restore the workflow.]
- name: either as an order
  body: "## Expected\n\nEither give the job a token, or skip it on forks."
  options: [give the job a token, skip it on forks]
- name: inline keys after a label
  body: "**Decision needed:** (A) keep the gate strict, (B) allow one retry."
  options: [keep the gate strict, allow one retry]
- name: lettered lines inside a numbered item
  body: "1. The cache is fixed.\n2. For the timeout, pick one:\n   a. raise it\n   b. split the job"
  options: [raise it, split the job]
- name: checkboxes with keys and a later to-do list
  body: |
    ### ❓ Question for the owner
    Do we keep supporting the old API?

    - [ ] **A** — yes, for a year
    - [ ] **B** — no, remove it now

    Tick a box and I will continue.
  replies: ["ci[bot]: Progress:\n- [x] Read the issue\n- [ ] Wait for an answer"]
  options: ["yes, for a year", "no, remove it now"]
- name: bot asks for a reply
  body: Merge is stuck.
  replies: ["agent[bot]: I cannot resolve this alone.\n\n**What would you like me to do?**\n\n1. Rebase and keep theirs\n2. Rebase and keep ours\n3. Close the PR\n\n_Reply with a number._"]
  options: [Rebase and keep theirs, Rebase and keep ours, Close the PR]
- name: named bullets with a marker of preference
  body: "Ways to fix it:\n- **Option 1 (preferred):** hash the lock file\n- **Option 2:** never cache"
  options: ["(preferred): hash the lock file", never cache]
- name: headings in mixed styles
  body: "## A. Keep the monorepo job\ntext\n## B. One job per package\ntext\n## Recommendation\nB, as it scales."
  options: [Keep the monorepo job, One job per package]
- name: options in brackets and with emoji
  body: "#### 🟢 Option 1 - Retry\n#### 🟡 Option 2 - Skip\n#### 🔴 Option 3 - Delete"
  options: [Retry, Skip, Delete]
- name: a remedy under each cause is not the choice
  body: "## Root causes\n1. The port is fixed\n2. The server is slow to stop\n\n## Fix options\n- bind to port 0\n- wait for the exit"
  options: [bind to port 0, wait for the exit]
- name: two questions as alternatives
  body: "How do we want to handle forks?\n\n1. Skip the job?\n2. Run it after approval?"
  options: ["Skip the job?", "Run it after approval?"]
- name: a later list of reasons does not replace the options
  body: "Options:\n1. Use the proxy\n2. Vendor the wheels"
  replies:
    - "ana: Both options have problems:\n- the proxy is slow\n- the wheels are large"
    - "bo: My take on the options:\n\n1. Fine by me, but slow.\n2. I would rather not."
    - "ci[bot]: ### Comparing the options\n\n| Option | Effort |\n|---|---|\n| 1 | low |\n| 2 | high |"
  options: [Use the proxy, Vendor the wheels]
- name: a side question does not replace the options
  body: "Options:\n1. Use the proxy\n2. Vendor the wheels"
  replies: ["ana: Should I open the PR or will you?"]
  options: [Use the proxy, Vendor the wheels]
- name: the issue recommends, a bot plans
  body: "### Option A: Proxy\n### Option B: Vendor\n\n### Recommended approach\n\nGo with Option A, since it is cheap."
  replies: ["ci[bot]: ## Plan\nThe issue lists two options. This draft follows Option A:\n1. Add the URL\n2. Test it"]
  options: [Proxy, Vendor]
- name: a record with reasons
  body: &call "## Options\n- **A.** Use the company proxy\n- **B.** Vendor the wheels\n- **C.** Do nothing"
  replies: ["triage[bot]: ## ✅ Decision recorded\n\n**Option B — Vendor the wheels** was approved by @ana.\n\nNext steps:\n1. Download\n2. Commit"]
  settled: "@triage[bot] recorded that B was chosen"
- {name: a ruling with a dash, body: *call, replies: ["triage[bot]: Maintainer ruling — option B. Moving this to the queue."], settled: "@triage[bot] recorded that B was chosen"}
- {name: a record by words, body: *call, replies: ["triage[bot]: **Weekly sync decision (2026-03-02)**\n\nMaintainer chose: vendoring the wheels, rather than the proxy."], settled: "@triage[bot] recorded that B was chosen"}
- {name: an answer received, body: *call, replies: ["triage[bot]: Answered by @ana: B. Resuming."], settled: "@triage[bot] recorded that B was chosen"}
- {name: a field, body: *call, replies: ["triage[bot]: - Status: decided\n- Choice: B\n- By: @ana"], settled: "@triage[bot] recorded that B was chosen"}
- {name: a decision and a dash, body: *call, replies: ["ana: ### Decision — Option C\n\nIt is rare enough."], settled: "@ana picked C"}
- {name: a recap with a verdict on each, body: *call, replies: ["ana: - Option A: Use the company proxy — rejected\n- Option B: Vendor the wheels — accepted"], settled: B is marked as chosen}
- {name: agreeing, body: *call, replies: ["ana: Agreed, option A. I'll send a PR."], settled: "@ana picked A"}
- {name: go ahead, body: *call, replies: ["ana: @bot please implement option B"], settled: "@ana picked B"}
- {name: the way to go, body: *call, replies: ["ana: Option B is the way to go."], settled: "@ana picked B"}
- {name: by words and it is, body: *call, replies: ["ana: The proxy it is."], settled: "@ana picked A"}
- {name: after thinking, body: *call, replies: ["ana: I was going to say A, but let's go with B."], settled: "@ana picked B"}
- {name: after a talk, body: *call, replies: ["ana: After talking to Bo we decided to vendor the wheels."], settled: "@ana picked B"}
- {name: fixed by one, body: *call, replies: ["ana: Fixed in #55 using option B."], settled: "@ana picked B", refs: [55]}
- {name: two combined, body: *call, replies: ["ana: Let's do A now and B later."], settled: "@ana picked A"}
- {name: doing nothing, body: *call, replies: ["ana: Let's do nothing for now."], settled: "@ana picked C"}
- name: more that settles nothing
  body: *call
  replies:
    - "ana: A proxy outage hit us again."
    - "ana: Well, option B is what the other team did."
    - "ana: Going with B has a catch: the licences."
    - "ana: The docs team went with option A and regrets it."
    - "ana: Please use the template when you report proxy errors."
    - "ana: I'll try option A on a branch and report back."
    - "ana: I picked up the logs from the proxy."
    - "ana: +1 for B"
    - "triage[bot]: Selected reviewers: @ana. Option A is listed first."
    - "triage[bot]: Option B is blocked until the budget is approved."
    - "triage[bot]: Waiting for a decision. Option A will be selected by default on Friday."
  options: [Use the company proxy, Vendor the wheels, Do nothing]
- {name: a report's numbered advice, body: "### Next steps\n\n1. Decide on an owner\n2. Add an alert\n\nLet me know if you have any preferences."}
- {name: release notes, body: "Adds two new options:\n- `retries`: how often to try\n- `delay`: how long to wait"}
- {name: ways it breaks, body: "There are three ways to hit this:\n1. a cold cache\n2. a slow disk\n3. a retry"}
- {name: workaround steps, body: "As a workaround you can do the following:\n1. Delete the cache\n2. Run it again"}
- {name: a question answered by a list, body: "### What does this change?\n- the cache key\n- the timeout\n\n### How can we test it?\n1. Push a branch\n2. Watch the job"}
- {name: a title that asks, title: "Which tests are slow?", body: "From the last run:\n\nA. checkout\nB. search"}
- {name: a checklist under a decision title, title: "[Decision] Runner budget", body: "Before we decide:\n- [ ] Get a quote\n- [ ] Count the minutes"}
- {name: stale bot, body: "Red.", replies: ["stale[bot]: This will be closed soon. Either remove the label or comment to keep it open."]}
- {name: gh-aw help, title: "[aw] Docs failed", by: "ci[bot]", body: "### Action Required\n\n**Option 1: Assign this issue to an agent**\n\nIt will debug the run.\n\n**Option 2: Debug it locally**", options: [Assign this issue to an agent, Debug it locally]}
- name: an intro that goes on after the cue
  body: "I can see two approaches, and neither is free. The first is less work for us.\n\n1. Keep a fork of the action\n2. Write our own script"
  options: [Keep a fork of the action, Write our own script]
- name: possible fixes after a code block
  body: "### Possible fixes\n\n```\nerror: no space left\n```\n\n- prune images first\n- mount the larger disk"
  options: [prune images first, mount the larger disk]
- name: a bold label with a line below it
  body: "**Options**\n1. **Quarantine**\n   Skip it until the rewrite.\n2. **Retry**\n   Three tries."
  options: ["Quarantine: Skip it until the rewrite.", "Retry: Three tries."]
- name: needs one of
  body: "To fix this we need to do one of:\n- grant the token write access\n- push from a deploy key"
  options: [grant the token write access, push from a deploy key]
- name: inline letters without opening brackets
  body: "So it's either a) we bump the timeout or b) we mock the server. What do you think?"
  options: [we bump the timeout, we mock the server]
- name: a bare question with two sides
  body: Red since the bump.
  replies: ["ana: @bo revert or fix forward?"]
  options: [revert, fix forward]
- name: solutions, with a wish for input
  body: "## Solutions\n\n1. Vendor the schema\n2. Fetch it with retries\n\nI prefer 1."
  options: [Vendor the schema, Fetch it with retries]
- name: a keyed table without an option column
  body: "Three candidates:\n\n| # | Change | Risk |\n|---|---|---|\n| 1 | Raise the limit | low |\n| 2 | Split the job | some |\n| 3 | Drop the job | high |"
  options: [Raise the limit, Split the job, Drop the job]
- name: options that were considered, still open
  body: "## Options considered\n\n1. Mock the clock\n2. Widen the margin\n\nNeeds a maintainer to decide."
  options: [Mock the clock, Widen the margin]
- name: or between paragraphs
  body: "What we can do:\n\n1. Pin the browser\n\n**OR**\n\n2. Update the snapshots"
  options: [Pin the browser, Update the snapshots]
- name: an alternative to a proposal
  body: "### Option 1: Cache the toolchain\n\n### Alternative (Option 2): Bake an image"
  options: [Cache the toolchain, Bake an image]
- name: a heading that marks one as recommended
  body: "### Recommended: Option A — Cache the toolchain\n\n### Option B — Bake an image"
  options: [Cache the toolchain, Bake an image]
- name: the first option on the label's line
  body: "Options: 1) keep the job\n2) remove the job\n3) make it optional"
  options: [keep the job, remove the job, make it optional]
