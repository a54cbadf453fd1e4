# Alert rules for dump-watcher. List this file under rule_files in prometheus.yml, and name the scrape job dump-watcher.
groups:
  - name: dump-watcher
    rules:
      - alert: DumpWatcherFeedSilent
        expr: dump_watcher_feed_read_age_seconds > ignoring (system) group_left 2 * dump_watcher_feed_sweep_interval_seconds
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Dumps in {{ $labels.system }} are not noticed
          description: Its dump feed has not been read for more than two sweeps. Run `watcher doctor`.

      - alert: DumpWatcherCaseNeedsRecovery
        expr: dump_watcher_cases{state="recovery_required"} > 0
        labels:
          severity: critical
        annotations:
          summary: A case needs recovery
          description: SAP may hold a part of a fix, and the watcher cannot go on. The case in the inbox says what to do.

      - alert: DumpWatcherNewsUndelivered
        expr: dump_watcher_undelivered_news > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: News does not reach {{ $labels.channel }}
          description: It is kept, and sent once the channel works again. Run `watcher doctor`.

      # A watcher that gives no metrics sets off none of the others.
      - alert: DumpWatcherDown
        expr: up{job="dump-watcher"} == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The watcher at {{ $labels.instance }} gives no metrics
          description: Either the service has stopped, or the inbox's key was renewed and Prometheus has the old one.
