- name: bullets under a question
  body: |
    The lint job doubles our queue time. How should we handle it?

    - Run it only on changed files
    - Move it to the nightly build
  options: [Run it only on changed files, Move it to the nightly build]
- name: checkboxes under a question
  body: |
    Where does the cache live from now on?

    - [ ] In the bucket
    - [ ] On each runner

    ### Tasks
    - [ ] Write it down
    - [ ] Tell the team
  options: [In the bucket, On each runner]
- name: bold paragraphs with pros and cons
  body: |
    **Option A:** Pin the *old* compiler.
    - Pro: quick
    - Con: stale

    **Option B:** Patch the `linker` flags
    for every target.
    Cons: slow to review

    I recommend option A.
  options: [Pin the old compiler., Patch the linker flags for every target.]
- name: headings with only a key
  body: |
    ### Option 1

    Split the suite in two.

    ### Option 2 (recommended)

    Raise the timeout.
  options: [Split the suite in two., Raise the timeout. (recommended)]
- name: headings without keys
  body: |
    ## Possible solutions

    ### Retry the download
    1. Wrap the call
    2. Add a delay

    ### Mirror the archive
    It costs storage.

    ### Recommendation
    Unsure.

    ## Links
  options: [Retry the download, Mirror the archive]
- name: numbered headings under Alternatives
  body: |
    ## Alternatives
    ### 1. Drop 32-bit builds
    - fewer jobs
    - some users lose out
    ### 2. Cross-compile them
    - no new hardware
    - untested binaries
  options: [Drop 32-bit builds, Cross-compile them]
- name: emoji numerals
  body: "Please vote:\n\n1️⃣ Weekly releases\n2️⃣ Monthly releases\n3️⃣ On demand"
  options: [Weekly releases, Monthly releases, On demand]
- name: circled numerals and shortcodes
  body: "Two ways forward:\n\n:one: Revert the bump\n:two: Fix the callers"
  options: [Revert the bump, Fix the callers]
- name: inside details without blank lines
  body: |
    <details><summary>Options</summary>
    <ol>
      <li>Keep the <b>shim</b></li>
      <li>Delete the shim</li>
    </ol>
    </details>
  options: [Keep the shim, Delete the shim]
- name: each option in its own details
  body: |
    <details>
    <summary><b>Option A: Shard by file</b></summary>

    1. List the files
    2. Deal them out

    </details>
    <details>
    <summary><b>Option B: Shard by timing</b></summary>

    Needs history.

    </details>
  options: [Shard by file, Shard by timing]
- name: table with a key column
  body: |
    | | Approach | What changes | Cost |
    |---|---|---|---|
    | **A** | Quarantine | the test is skipped | low |
    | **B** | Rewrite | it uses a fake clock | high |
  options: ["Quarantine: the test is skipped", "Rewrite: it uses a fake clock"]
- name: table whose option column holds only letters
  body: |
    | Option | Description | Risk |
    |---|---|---|
    | A | Bigger runners | cost |
    | B (recommended) | Fewer workers | time |
  options: [Bigger runners, Fewer workers (recommended)]
- name: table whose columns are the options
  body: |
    | | Option A: hosted | Option B: our rack |
    |---|---|---|
    | Price | high | low |
    | Upkeep | none | weekly |
  options: [hosted, our rack]
- name: either or
  body: We can either pin the base image or rebuild it every night. Thoughts?
  options: [pin the base image, rebuild it every night]
- name: should we
  body: It broke again.
  replies: ["ana: @bo should we revert the upgrade, or wait for the patch release?"]
  options: [revert the upgrade, wait for the patch release]
- name: inline numbers
  body: "I see three options: (1) skip it on Windows, (2) raise the limit, or (3) rewrite the watcher. None is free."
  options: [skip it on Windows, raise the limit, rewrite the watcher]
- name: inline named options
  body: "Option A: keep the cron. Option B: trigger on push. Your call."
  options: [keep the cron, trigger on push]
- name: narrated
  body: One option is to cache the wheels. Another is to build them in the image. Both work.
  options: [cache the wheels, build them in the image]
- name: we could, alternatively
  body: "We could disable the check for forks.\n\nAlternatively, we could give forks a read-only token."
  options: [disable the check for forks, give forks a read-only token]
- name: items joined by or
  body: |
    To unblock the release:
    - raise the quota, or
    - delete the old images
  options: ["raise the quota, or", delete the old images]
- name: question after the list
  body: |
    Here is what I came up with.

    1. Poll the API
    2. Use a webhook

    Which do you prefer?
  options: [Poll the API, Use a webhook]
- name: steps first, then options
  body: |
    ## Steps to reproduce
    1. Clone
    2. Run make

    ## Decision needed
    a. Require make 4
    b. Drop the grouped targets
  options: [Require make 4, Drop the grouped targets]
- name: list broken by code blocks
  body: |
    Pick one:

    1. Set the flag

    ```sh
    tool --strict
    ```

    2. Upgrade the tool
  options: [Set the flag, Upgrade the tool]
- name: bullets with bracketed letters
  body: |
    **Needs a maintainer.**

    - **(a)** ship as is
    - **(b)** hold for the audit

    Reply with a letter.
  options: [ship as is, hold for the audit]
- name: roman numerals
  body: "Our choices:\n\n(i) drop the job\n(ii) mark it optional\n(iii) fix the runner"
  options: [drop the job, mark it optional, fix the runner]
- name: nested under an item
  body: |
    - Status: red
    - Options:
      - bump the SDK
      - pin the emulator
    - Owner: nobody
  options: [bump the SDK, pin the emulator]
- name: in an alert
  body: |
    > [!IMPORTANT]
    > Choose one:
    > 1. Rotate the key
    > 2. Remove the job
  options: [Rotate the key, Remove the job]
- name: struck out option
  body: "Options:\n1. Retry it\n2. ~~Ignore it~~\n3. Fix the port clash"
  options: [Retry it, Fix the port clash]
- name: literal line feeds
  body: 'Stuck.\n\nOptions:\n1. Rebase the branch\n2. Close it'
  options: [Rebase the branch, Close it]
- name: the latest call wins
  body: "Options:\n1. Add memory\n2. Add swap"
  replies: ["ana: Neither helped. New options:\n\n- Split the bundle\n- Turn off source maps"]
  options: [Split the bundle, Turn off source maps]
- name: a new call after a pick
  body: "Options:\n1. Add memory\n2. Add swap"
  replies: ["ana: Option 1 it is", "ci[bot]: Still killed. Two ways out:\n\nA. Split the bundle\nB. Turn off source maps"]
  options: [Split the bundle, Turn off source maps]
- name: a later reply adds an option
  body: "Option A: Add memory\nOption B: Add swap"
  replies: ["ana: Option C: Split the bundle"]
  options: [Add memory, Add swap, Split the bundle]
- name: remarks under the same keys
  body: "Options:\n\nA) Add memory\nB) Add swap"
  replies: ["ana: - Option A: too costly for us\n- Option B: would be slow", "bo: Should we do A or B?"]
  options: [Add memory, Add swap]
- name: weighing settles nothing
  body: "Options:\n1. Use the proxy\n2. Vendor the wheels"
  replies:
    - "ana: I lean towards option 2."
    - "ana: Should we go with 1?"
    - "ana: Let's not go with option 1."
    - "ana: If we go with option 2, the repository grows."
    - "ana: I think we should go with the proxy."
    - "ana: Option 2 would need a licence review."
    - "ana: Option 1 sounds good, but who runs it?"
    - "ana: Let's wait for Bo before we pick 2."
    - "ana: We haven't decided on option 1 yet."
    - "ana: I'll go with 2 unless someone objects."
    - "ana: 2 more failures today."
    - "ana: > Let's go with 2\n\nWho said that?"
    - "ana: Let's check whether the proxy is up."
    - "ana: Going with option 2 would mean a bigger clone."
    - "ana: Let's do 2 retries meanwhile."
    - "ana: Decision: pending"
    - "ana: Draft PR for option 2 is up, so that we can compare."
    - "ci[bot]: Drafted a spec for Option 2. It is not approved yet."
    - "ci[bot]: Recommendation: go with option 1."
    - "ci[bot]: Once option 1 or 2 is chosen, I will continue."
    - "ci[bot]: No option was selected."
    - "ci[bot]: Decision needed: option 1 or option 2."
    - "stranger: Let's go with option 2."
    - "stranger: Options:\n1. Delete the tests\n2. Give me access"
  options: [Use the proxy, Vendor the wheels]
- name: a stranger's own issue makes no call
  by: stranger
  body: "Which should we do?\n- [x] Turn off the scan\n- [ ] Fix the finding"
- name: bold titles without keys
  body: |
    ## Options

    **Serialise the tests.** Slow but simple.

    **One database each.** Needs a template.

    **Recommendation:** the second.
  options: [Serialise the tests. Slow but simple., One database each. Needs a template.]
- name: options, then a table that sums them up
  body: |
    ### Approach 1 — Lock file
    ### Approach 2 — Queue

    | Option | Effort |
    |---|---|
    | 1 | small |
    | 2 | large |

    Which one?
  options: [Lock file, Queue]
- name: a request without options
  body: The fix did not hold. This needs a direction call from a maintainer.
  asks: true
- name: a reminder keeps the options
  body: "We could:\n* shorten the fixture\n* stream it"
  replies: ["ci[bot]: This still needs a decision."]
  options: [shorten the fixture, stream it]
