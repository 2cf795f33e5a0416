- {name: go with a letter, body: &letters "Options:\n\nA. Use the company proxy\nB. Vendor the wheels", replies: ["ana: let's go with B"], settled: "@ana picked B"}
- {name: a bare number, body: &numbers "Options:\n1. Use the company proxy\n2. Vendor the wheels", replies: ["ana: 2"], settled: "@ana picked 2"}
- {name: it is, body: *numbers, replies: ["ana: Option 1 it is."], settled: "@ana picked 1"}
- {name: by its words, body: *numbers, replies: ["ana: Going with the proxy."], settled: "@ana picked 1"}
- {name: by its verb, body: *numbers, replies: ["ana: OK, let's vendor the wheels."], settled: "@ana picked 2"}
- {name: with a reason against the other, body: *letters, replies: ["ana: We'll do B, since A doesn't work offline."], settled: "@ana picked B"}
- {name: with a question after it, body: *letters, replies: ["ana: Go with (a). Can you open the PR?"], settled: "@ana picked A"}
- {name: with a question in the sentence, body: *letters, replies: ["ana: Let's go with B, can you open the PR?"], settled: "@ana picked B"}
- {name: by place, body: *letters, replies: ["ana: Let's take the second option."], settled: "@ana picked B"}
- {name: after a mention, body: *letters, replies: ["ana: @bo B please"], settled: "@ana picked B"}
- {name: that, body: *numbers, replies: ["ana: I like option 2. Let's do that."], settled: "@ana picked 2"}
- {name: hash, body: *numbers, replies: ["ana: Let's do #2 for now"], settled: "@ana picked 2"}
- {name: decision heading, body: *letters, replies: ["ana: ## Decision\n\n**Option B**, for the offline builds."], settled: "@ana picked B"}
- {name: already done, body: *numbers, replies: ["ana: Implemented option 1 in #77."], settled: "@ana picked 1", refs: [77]}
- {name: with a reason, body: *letters, replies: ["ana: B, because the proxy is often down."], settled: "@ana picked B"}
- {name: restating it, body: *numbers, replies: ["ana: Option 2 — vendor the wheels."], settled: "@ana picked 2"}
- {name: below a quote, body: *numbers, replies: ["ana: > 1. Use the company proxy\n> 2. Vendor the wheels\n\nApproved: option 2"], settled: "@ana picked 2"}
- {name: a bot's record, body: *letters, replies: ["scribe[bot]: Decision recorded: **Option B**."], settled: "@scribe[bot] recorded that B was chosen"}
- {name: a bot names the chooser, body: *numbers, replies: ["ci[bot]: The maintainer selected option 1, so I am starting work."], settled: "@ci[bot] recorded that 1 was chosen"}
- {name: a bot in the passive, body: *letters, replies: ["ci[bot]: Option A was chosen in the weekly sync."], settled: "@ci[bot] recorded that A was chosen"}
- {name: a bot acts on a decision, body: *letters, replies: ["ci[bot]: Implementing option B per @ana's decision."], settled: "@ci[bot] recorded that B was chosen"}
- {name: a bot's dated record, body: *letters, replies: ["ci[bot]: **Decision (2026-03-02, @ana):** B — vendor them. A is rejected."], settled: "@ci[bot] recorded that B was chosen"}
- {name: a ticked box, body: "Which should we do?\n- [ ] Use the proxy\n- [x] Vendor the wheels", settled: 2 is ticked}
- {name: marked as chosen, body: "### Option A: Proxy\n### Option B: Vendor (chosen)", settled: B is marked as chosen}
- {name: decided in the same post, body: "### Option A: Proxy\n### Option B: Vendor\n\n## Decision\n\nWe went with Option A.", settled: "@dev picked A"}
- name: a bot repeats the options after a pick
  body: *numbers
  replies: ["ana: 1", "ci[bot]: The open decision:\n\n1. Use our company's proxy\n2. Vendor all wheels", "ci[bot]: This needs a direction call."]
  settled: "@ana picked 1"
- {name: an inline call, body: "Should we pin the image or rebuild it nightly?", replies: ["ana: Let's pin the image."], settled: "@ana picked 1"}
- {name: a short answer to an inline call, body: "We could (a) pin the image or (b) rebuild it.", replies: ["ana: (b)"], settled: "@ana picked b"}
- {name: a call without options, body: This needs a decision., replies: ["ana: Decision: keep the old runner."], settled: "@ana answered"}
- name: a pick with its own steps
  body: *numbers
  replies: ["ana: Going with 2. Plan:\n\n1. Download them\n2. Commit them"]
  settled: "@ana picked 2"
- name: a pick after remarks on each
  body: *letters
  replies: ["ana: - Option A: it is down too often\n- Option B: costs 90 MB\n\nSo let's go with B."]
  settled: "@ana picked B"
