# Policy for memory-hygiene: report-only. Runs propose and log, and never change an entry.
# A person can still apply a proposal with `hygiene approve`.

phase: 1                  # 1 report, 2 safe operations, 3 also approved changes to durable facts
report_only_days: 7       # counted from the first run
scratch_ttl: 2 working days
durable_review_days: 90
auto_apply: []            # may list compact, evict, condense, reindex
human_tags: [security, compliance]
max_score_drop: 10
paused: false
log_idle_passes: false    # a light pass that changes nothing leaves no trace in git
runner: local             # ci: runs outside CI only report
branches: default         # any: also apply off the default branch
files_dir: .              # where the proposals, the run log and the archive go
owners: {}                # "@platform": [ana, ana@example.com]
schedule: {light: "17 4 * * *", full: "47 4 * * 1", timezone: UTC}
