phase: 3
report_only_days: 0
