- name: "a table of fixes under a question"
  body: "Which one?\n\n| Fix | Effort | Risk |\n|---|---|---|\n| Pin the image | low | drift |\n| Rebuild nightly | high | none |"
  options: ["Pin the image", "Rebuild nightly"]
- name: "a table of options with a type column"
  body: "| Option | Type | What changes |\n|---|---|---|\n| A | config | Pin the image |\n| B | code | Rebuild nightly |\n\nPlease pick one."
  options: ["Pin the image", "Rebuild nightly"]
- name: "criteria as rows"
  body: "## Options\n\n| Criterion | Pin the image | Rebuild nightly |\n|---|---|---|\n| Effort | low | high |\n| Risk | drift | none |\n| Cost | none | minutes |\n\nWhich do we take?"
  options: ["Pin the image", "Rebuild nightly"]
- name: "a table of options with a value column"
  body: "| Option | Value | Effort |\n|---|---|---|\n| 1. Pin the image | high | low |\n| 2. Rebuild nightly | medium | high |"
  options: ["Pin the image", "Rebuild nightly"]
- name: "a table of settings with descriptions"
  body: "| Option | Description |\n|---|---|\n| `retries` | How often to retry |\n| `timeout` | Seconds to wait |"
- name: "a sentence for each, joined by or"
  body: "Two options. Pin the image, which is quick. Or rebuild it nightly, which is right."
  options: ["Pin the image, which is quick", "rebuild it nightly, which is right"]
- name: "we can, or we can"
  body: "We can pin the image, or we can rebuild it nightly. Which do you prefer?"
  options: ["pin the image", "rebuild it nightly"]
- name: "we could, with an invitation"
  body: "We could pin the image or rebuild it nightly. Thoughts?"
  options: ["pin the image", "rebuild it nightly"]
- name: "numbers with dots in one line"
  body: "Options: 1. pin the image 2. rebuild nightly 3. do nothing"
  options: ["pin the image", "rebuild nightly", "do nothing"]
- name: "slashes between options"
  body: "Options: pin the image / rebuild nightly / do nothing"
  options: ["pin the image", "rebuild nightly", "do nothing"]
- name: "either to or to"
  body: "The fix is either to pin the image or to rebuild it nightly."
  options: ["pin the image", "rebuild it nightly"]
- name: "is it better to"
  body: "Is it better to pin the image or rebuild it nightly?"
  options: ["pin the image", "rebuild it nightly"]
- name: "keys after the options"
  body: "I can pin the image (option A) or rebuild it nightly (option B). Your call."
  options: ["pin the image", "rebuild it nightly"]
- name: "the first is, the second is"
  body: "There are two ways to fix this. The first is to pin the image. The second is to rebuild it nightly."
  options: ["pin the image", "rebuild it nightly"]
- name: "or on a line of its own"
  body: "## Fix\n\nPin the image in the workflow.\n\n**OR**\n\nRebuild it nightly."
  options: ["Pin the image in the workflow", "Rebuild it nightly"]
- name: "recommended and alternative"
  body: "## Options\n\n**Recommended: pin the image.** It is quick.\n\n**Alternative: rebuild it nightly.** It is slower."
  options: ["pin the image", "rebuild it nightly"]
- name: "pros and cons, then open questions"
  body: "## Options\n- Pin the image\n  - Pros: quick\n  - Cons: drift\n- Rebuild nightly\n  - Pros: fresh\n  - Cons: cost\n\n## Open questions\n- Who owns it?\n- Which registry do we use?"
  options: ["Pin the image", "Rebuild nightly"]
- name: "pros and cons with no lead"
  body: "The image drifts.\n\n1. **Pin the image**\n   - Pros: quick\n   - Cons: drift\n2. **Rebuild nightly**\n   - Pros: fresh\n   - Cons: cost"
  options: ["Pin the image", "Rebuild nightly"]
- name: "every item typed as 1"
  body: "Options:\n\n1. Pin the image\n```yaml\nimage: x@sha\n```\n1. Rebuild nightly\n```yaml\ncron: x\n```"
  options: ["Pin the image", "Rebuild nightly"]
- name: "a poll by reactions"
  body: "React to vote:\n\n👍 Pin the image\n🎉 Rebuild nightly\n👀 Do nothing"
  options: ["👍 Pin the image", "🎉 Rebuild nightly", "👀 Do nothing"]
- name: "yes and no boxes"
  body: "Should we keep the nightly job?\n\n- [ ] Yes, and fix it\n- [ ] No, delete it"
  options: ["Yes, and fix it", "No, delete it"]
- name: "boxes under who"
  body: "### Who should own the runner?\n- [ ] Platform team\n- [ ] Mobile team"
  options: ["Platform team", "Mobile team"]
- name: "boxes under what is left"
  body: "### What is left before we can release?\n- [ ] Update the changelog\n- [ ] Tag"
- name: "boxes under ready"
  body: "### Ready to merge?\n- [ ] Tests pass\n- [ ] Docs updated"
- name: "a third option in a reply"
  body: "Options:\nA. Pin the image\nB. Rebuild nightly"
  replies: ["bo: A third option: drop the image altogether."]
  options: ["Pin the image", "Rebuild nightly", "drop the image altogether"]
- name: "lettered reasons"
  body: "It fails because (a) the image is stale and (b) the cache is cold. I will fix both."
- name: "numbered headings with steps"
  body: "## Options\n\n### 1. Pin the image\nSteps:\n1. Find the digest\n2. Edit the workflow\n\n### 2. Rebuild nightly\nSteps:\n1. Add a cron\n2. Push\n\n### 3. Do nothing"
  options: ["Pin the image", "Rebuild nightly", "Do nothing"]
- name: "commands to continue"
  body: "**Blocked.** To continue, you can:\n- Comment `/retry` to try again\n- Comment `/skip` to skip this task\n- Close the issue to cancel"
  options: ["Comment /retry to try again", "Comment /skip to skip this task", "Close the issue to cancel"]
- name: "references in a row"
  body: "See #7, #12/#13 and #20-#22 (cc other/repo#9). Fixes: #3"
  refs: [7, 12, 13, 20, 22, 3]
- name: "a low issue number in an option"
  body: "Options:\n1. Revert #2\n2. Wait for #44"
  options: ["Revert #2", "Wait for #44"]
  refs: [2, 44]
- name: "another project's numbers"
  body: "Upstream issue 4410 covers it, see also [pytest #123](https://github.com/pytest-dev/pytest/issues/123). Ours: [#61](https://github.com/acme/widgets/pull/61). Dependabot alert #14."
  refs: [61]
- name: "runs in code spans"
  body: "Failed in `52000000001` and again in `52000000002` (job `71000000003`). Nightly #412 was green."
  runs: [52000000001, 52000000002]
- name: "alternatives that were all rejected"
  body: "## Approach\n\n1. Pin the image\n2. Rebuild nightly\n\n## Alternatives\n\n- Do nothing: rejected, it keeps failing.\n- Vendor it: rejected, too large."
- name: "options among labelled bullets"
  body: "- **Question:** how to stop drift?\n- **Option A:** Pin the image\n- **Option B:** Rebuild nightly\n- **Recommendation:** A"
  options: ["Pin the image", "Rebuild nightly"]
- name: "an inline call after a list"
  body: "I'm stuck. A few things I could try:\n- pinning the image\n- rebuilding it nightly\n\nWhich?"
  replies: ["dev: Both failed. New choice: should we drop the job or make it optional?"]
  options: ["drop the job", "make it optional"]
- name: "an analysis under the same keys"
  body: "Options:\n1. Pin the image\n2. Rebuild nightly"
  replies: ["agent[bot]: ## Analysis\n\n### Option 1: Pinning\nLow risk.\n\n### Option 2: Nightly rebuild\nHigher cost."]
  options: ["Pin the image", "Rebuild nightly"]
- name: "either, or, or"
  body: "The job needs a token. Either we add a secret to the repo, or we switch to OIDC. Or we just delete the job."
  options: ["we add a secret to the repo", "we switch to OIDC", "we just delete the job"]
- name: "two questions joined by or"
  body: "1. Should we pin the image?\n2. Or should we rebuild nightly?"
  options: ["Should we pin the image?", "Or should we rebuild nightly?"]
- name: "semicolons between options"
  body: "To work around it you have two options: set `FOO=1`; run with `--bar`."
  options: ["set FOO=1", "run with --bar"]
- name: "sections titled by their role"
  body: "### Quick fix\nPin the image.\n\n### Proper fix\nRebuild nightly.\n\nWhich one do you want?"
  options: ["Quick fix: Pin the image.", "Proper fix: Rebuild nightly."]
- name: "roman numerals under do we"
  body: "## Decision needed\n\nDo we:\n\n(i) pin the image; or\n(ii) rebuild it nightly?"
  options: ["pin the image; or", "rebuild it nightly?"]
