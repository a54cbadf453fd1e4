# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
tests:
  - name: a feed is silent after two sweeps and five minutes, whatever the sweep is set to
    interval: 1m
    input_series:
      - series: dump_watcher_feed_read_age_seconds{instance="a", system="DEV"}
        values: 0+60x60
      - series: dump_watcher_feed_read_age_seconds{instance="a", system="QAS"}
        values: 299x60
      - series: dump_watcher_feed_sweep_interval_seconds{instance="a"}
        values: 300x60
      - series: dump_watcher_feed_read_age_seconds{instance="b", system="PRD"}
        values: 0+60x60
      - series: dump_watcher_feed_sweep_interval_seconds{instance="b"}
        values: 3600x60
    alert_rule_test:
      - { eval_time: 15m, alertname: DumpWatcherFeedSilent }
      - eval_time: 16m
        alertname: DumpWatcherFeedSilent
        exp_alerts:
          - exp_labels: { severity: warning, instance: a, system: DEV }
            exp_annotations:
              summary: Dumps in DEV are not noticed
              description: Its dump feed has not been read for more than two sweeps. Run `watcher doctor`.

  - name: a case that needs recovery alerts at once, and until it is dealt with
    interval: 1m
    input_series:
      - series: dump_watcher_cases{state="recovery_required"}
        values: 0 1 0
      - series: dump_watcher_cases{state="failed"}
        values: 3 3 3
    alert_rule_test:
      - { eval_time: 0m, alertname: DumpWatcherCaseNeedsRecovery }
      - eval_time: 1m
        alertname: DumpWatcherCaseNeedsRecovery
        exp_alerts:
          - exp_labels: { severity: critical, state: recovery_required }
            exp_annotations:
              summary: A case needs recovery
              description: SAP may hold a part of a fix, and the watcher cannot go on. The case in the inbox says what to do.
      - { eval_time: 2m, alertname: DumpWatcherCaseNeedsRecovery }

  - name: a short outage of a channel is no alert
    interval: 1m
    input_series:
      - series: dump_watcher_undelivered_news{channel="ntfy"}
        values: 2x20 0x20
      - series: dump_watcher_undelivered_news{channel="email"}
        values: 1x40
    alert_rule_test:
      - eval_time: 30m
        alertname: DumpWatcherNewsUndelivered
        exp_alerts:
          - exp_labels: { severity: warning, channel: email }
            exp_annotations:
              summary: News does not reach email
              description: It is kept, and sent once the channel works again. Run `watcher doctor`.

  - name: a watcher that is down alerts, and other jobs do not
    interval: 1m
    input_series:
      - series: up{job="dump-watcher", instance="a"}
        values: 0x10
      - series: up{job="node", instance="a"}
        values: 0x10
    alert_rule_test:
      - { eval_time: 4m, alertname: DumpWatcherDown }
      - eval_time: 5m
        alertname: DumpWatcherDown
        exp_alerts:
          - exp_labels: { severity: critical, job: dump-watcher, instance: a }
            exp_annotations:
              summary: The watcher at a gives no metrics
              description: Either the service has stopped, or the inbox's key was renewed and Prometheus has the old one.
