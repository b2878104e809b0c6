# promtool test rules alerts.test.yml
#
# Each fault is on the node `ill`, beside a node that is `well`, and must raise its own alert there.
rule_files: [alerts.yml]
evaluation_interval: 30s

tests:
  - name: faults that last
    interval: 30s
    input_series:
      - { series: 'up{job="fracas", instance="ill"}', values: 0x30 }
      - { series: 'up{job="fracas", instance="well"}', values: 1x28 0 0 }
      - { series: 'fracas_ready{instance="ill"}', values: 0x30 }
      - { series: 'fracas_ready{instance="well"}', values: 1x28 0 0 }
      - { series: 'fracas_journal_backlog{instance="ill"}', values: 3x30 }
      - { series: 'fracas_journal_backlog{instance="well"}', values: 3x30 }
      - { series: 'fracas_entries_total{instance="ill"}', values: 90x30 }
      - { series: 'fracas_entries_total{instance="well"}', values: 0+90x30 }
      - { series: 'fracas_drops_total{instance="ill", reason="full"}', values: 0+60x30 }
      - { series: 'fracas_drops_total{instance="well", reason="silent"}', values: 0+60x30 }
      - { series: 'fracas_turn_latency_seconds_bucket{instance="ill", le="0.25"}', values: 0+98x30 }
      - { series: 'fracas_turn_latency_seconds_bucket{instance="ill", le="1.0"}', values: 0+100x30 }
      - { series: 'fracas_turn_latency_seconds_bucket{instance="ill", le="+Inf"}', values: 0+100x30 }
      - { series: 'fracas_turn_latency_seconds_bucket{instance="well", le="0.25"}', values: 0+100x30 }
      - { series: 'fracas_turn_latency_seconds_bucket{instance="well", le="+Inf"}', values: 0+100x30 }
      - { series: 'fracas_commit_latency_seconds_bucket{instance="ill", le="0.25"}', values: 0+9x30 }
      - { series: 'fracas_commit_latency_seconds_bucket{instance="ill", le="+Inf"}', values: 0+9x30 }
      - { series: 'fracas_commit_latency_seconds_bucket{instance="well", le="0.1"}', values: 0+9x30 }
      - { series: 'fracas_commit_latency_seconds_bucket{instance="well", le="+Inf"}', values: 0+9x30 }
      - { series: 'fracas_loop_lag_seconds_bucket{instance="ill", le="0.1"}', values: 0+300x30 }
      - { series: 'fracas_loop_lag_seconds_bucket{instance="ill", le="+Inf"}', values: 0+300x30 }
      - { series: 'fracas_loop_lag_seconds_bucket{instance="well", le="0.05"}', values: 0+300x30 }
      - { series: 'fracas_loop_lag_seconds_bucket{instance="well", le="+Inf"}', values: 0+300x30 }
      - { series: 'process_open_fds{job="fracas", instance="ill"}', values: 900x30 }
      - { series: 'process_open_fds{job="fracas", instance="well"}', values: 700x30 }
      - { series: 'process_max_fds{job="fracas", instance="ill"}', values: 1024x30 }
      - { series: 'process_max_fds{job="fracas", instance="well"}', values: 1024x30 }
      - { series: 'fracas_orphans{instance="ill"}', values: 4x30 }
      - { series: 'fracas_orphans{instance="well"}', values: 0x28 4 4 }
      - { series: 'fracas_parked{instance="ill"}', values: 2x30 }
      - { series: 'fracas_parked{instance="well"}', values: 0x28 2 2 }
      - { series: 'fracas_webhook_backlog{instance="ill"}', values: 1x30 }
      - { series: 'fracas_webhook_backlog{instance="well"}', values: 50x30 }
      - { series: 'fracas_webhook_age_seconds{instance="ill"}', values: 0+30x30 }
      - { series: 'fracas_webhook_age_seconds{instance="well"}', values: 2x30 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - { labels: '{alertname="FracasDown", instance="ill"}', value: 1 }
          - { labels: '{alertname="FracasNotReady", instance="ill"}', value: 1 }
          - { labels: '{alertname="FracasJournalStuck", instance="ill"}', value: 1 }
          - { labels: '{alertname="FracasFightsParked", instance="ill"}', value: 1 }
          - { labels: '{alertname="FracasWebhooksLate", instance="ill"}', value: 1 }
          - { labels: '{alertname="FracasFull", instance="ill"}', value: 1 }
          - { labels: '{alertname="FracasSlowTurns", instance="ill"}', value: 1 }
          - { labels: '{alertname="FracasSlowCommits", instance="ill"}', value: 1 }
          - { labels: '{alertname="FracasOverloaded", instance="ill"}', value: 1 }
          - { labels: '{alertname="FracasNearFileLimit", instance="ill"}', value: 1 }
          - { labels: '{alertname="FracasFightsWithoutNode", instance="ill"}', value: 1 }

  - name: faults that happen once, for the first time or again
    interval: 1m
    input_series:
      - { series: 'up{job="fracas"}', values: 1x60 }
      - { series: 'fracas_fights_lost_total{instance="ill"}', values: 0x4 1x34 2x20 }
      - { series: 'fracas_fights_lost_total{instance="well"}', values: 0x60 }
      - { series: 'fracas_fights_ended_total{instance="well", reason="aborted"}', values: 0+5x60 }
      - { series: 'fracas_failures_total{instance="ill", actor="hero"}', values: _x5 1x34 2x20 }
      - { series: 'fracas_leases_lost_total{instance="ill"}', values: 0x4 1x34 2x20 }
      - { series: 'fracas_leases_lost_total{instance="well"}', values: 0x60 }
    promql_expr_test:
      - &raised
        expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - { labels: '{alertname="FracasFightAborted", instance="ill"}', value: 1 }
          - { labels: '{alertname="FracasActorFailed", instance="ill"}', value: 1 }
          - { labels: '{alertname="FracasLeaseLost", instance="ill"}', value: 1 }
      - { expr: ALERTS, eval_time: 30m, exp_samples: [] }
      - { <<: *raised, eval_time: 41m }

  - name: a stuck journal, scraped at Prometheus's default interval
    interval: 1m
    input_series:
      - { series: 'up{job="fracas"}', values: 1x10 }
      - { series: 'fracas_journal_backlog{instance="ill"}', values: 3x10 }
      - { series: 'fracas_journal_backlog{instance="well"}', values: 3x10 }
      - { series: 'fracas_entries_total{instance="ill"}', values: 0+90x4 360x5 }
      - { series: 'fracas_entries_total{instance="well"}', values: 0+90x10 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - { labels: '{alertname="FracasJournalStuck", instance="ill"}', value: 1 }

  - name: no node is scraped
    interval: 1m
    input_series:
      - { series: 'up{job="other"}', values: 1x5 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples:
          - { labels: '{alertname="FracasDown"}', value: 1 }
