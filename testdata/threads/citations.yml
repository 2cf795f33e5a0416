- name: addresses
  body: |
    HTTP://GitHub.com/Acme/Widgets/actions/runs/52000000001/job/93000000001#step:3:9
    [run 52000000002](https://github.com/other/repo/actions/runs/52000000002)
    https://example.com/acme/widgets/actions/runs/52000000003
    https://github.com/acme/widgets/runs/93000000004
    https://github.com/acme/widgets/actions/runs/52000000005/artifacts/7100000001
    `gh api repos/acme/widgets/actions/runs/52000000006/jobs` and `gh api repos/other/repo/actions/runs/52000000007`
  runs: [52000000001, 52000000005, 52000000006]
- name: commands
  body: "`gh run rerun 812 --failed`, `gh run view --job 93000000001`, `gh run view 52000000002 -R other/repo`, `gh run list --limit 500`"
  runs: [812]
- name: bare numbers
  body: |
    Runs 52000000001 (job 93000000001), 52000000002 and `52000000003` failed at timestamp 1767225600.
    The run wrote 4294967296 bytes to artifact 7100000001.
    Run #52000000004 and Run #123 too; check run 93000000002; run 20260102 took 1.52000000009 s.
  runs: [52000000001, 52000000002, 52000000003, 52000000004, 20260102]
- name: a list and a table
  body: |
    Failed runs:
    - 52000000001
    - 52000000002 (job 93000000001)

    | Job ID | Run | Size |
    |---|---|---|
    | 93000000002 | 52000000003 | 21474836480 |

    | Field | Value |
    |---|---|
    | Run ID | 52000000004 |
  runs: [52000000001, 52000000002, 52000000003, 52000000004]
- name: references
  body: |
    See #12, PR#13, GH-14, acme/widgets#15, (#16/#17) and https://github.com/acme/widgets/pull/18/files#r5.
    Not other/repo#20, [#21](https://github.com/other/repo/issues/21), `#22`, colour #333, #00ff00, &#35; or page.html#23.
    Nor Run #24, attempt #2, the #1 cause, or this issue, #900. But issue #3 and PR 45.

    > Quoted #19 counts.

    ```
    #25 0.4 building
    ```
  refs: [12, 13, 14, 15, 16, 17, 18, 3, 45, 19]
- name: a stranger cites nothing
  body: See run 52000000001.
  replies: ["stranger: Also run 52000000002 and #31", "other[bot]: Also run 52000000003 and #32"]
  runs: [52000000001, 52000000003]
  refs: [32]
- name: refused re-run beside a mention
  body: Red.
  replies: ["ci[bot]: Same as run 52000000001.\n\n**Action:** re-kick. `gh run rerun 52000000002 --failed` was refused: Resource not accessible by integration."]
  runs: [52000000001, 52000000002]
  blocked: [52000000002]
- name: several refused
  body: Red.
  replies: ["ci[bot]: Re-kick got 403 for these runs:\n- 52000000001\n- 52000000002\n\nRun 52000000003 is green."]
  runs: [52000000001, 52000000002, 52000000003]
  blocked: [52000000001, 52000000002]
- name: the error in a block below
  body: Red.
  replies: ["ci[bot]: I tried `gh run rerun 52000000001`:\n\n```\nHTTP 403: Resource not accessible by integration\n```"]
  runs: [52000000001]
  blocked: [52000000001]
- name: one went through
  body: Red.
  replies: ["ci[bot]: The re-run of run 52000000001 succeeded; the re-run of run 52000000002 was denied."]
  runs: [52000000001, 52000000002]
  blocked: [52000000002]
- name: a refusal takes the last trusted run
  body: Run 52000000001 failed.
  replies: ["other[bot]: See run 52000000002.", "ci[bot]: Re-kick is still blocked (403)."]
  runs: [52000000001, 52000000002]
  blocked: [52000000001]
- {name: a refusal without any run, body: Red., replies: ["ci[bot]: Re-kick is blocked (403)."], blocked: [0]}
- name: no refused re-run
  body: Run 52000000001 failed.
  replies:
    - "ci[bot]: Spec ready attempt 1 — push blocked (HTTP 403). I will re-run it later."
    - "ci[bot]: I will re-run the tests. The push was denied with a 403."
    - "ci[bot]: The re-run is no longer blocked."
    - "ci[bot]: The re-run failed again with 403 Forbidden from the package mirror."
    - "ana: > Re-kick is blocked (403)\n\nLooking."
    - "stranger: gh run rerun 52000000009 was refused with 403"
  runs: [52000000001]
