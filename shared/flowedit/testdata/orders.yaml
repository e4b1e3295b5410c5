# Sends each new order to billing.
summary: "Orders"   # shown in lists
description: >-
  Reads the orders,
  and bills them.

value:
  modules:
    # Where it all starts.
    - id: load
      summary: Load orders
      value:
        type: rawscript
        language: python3
        content: |
          def main(since: str):
              rows = []

              rows.append(since)
              return rows
          # the end
        input_transforms:
          since: {type: javascript, expr: flow_input.since}  # ISO 8601

    - id: each
      value:
        type: forloopflow
        iterator:
          type: javascript
          expr: >-
            results.load.filter((order) =>
            order.note !== "results.load")
        skip_failures: false
        modules:
        - id: bill
          value:
            type: rawscript
            language: bun
            content: '!inline bill.ts'
            input_transforms:
              order:
                type: javascript
                expr: 'flow_input.iter.value'
              limit:
                type: static
                value: 9007199254740993 # above 2^53
          retry:
            constant: {attempts: 3, seconds: 5}
    - id: route
      value:
        type: branchone
        branches:
          - summary: Many
            expr: results["load"].length > 100
            modules:
              -   id: warn
                  value: {type: script, path: f/ops/warn, input_transforms: {}}
          # Rare, so far.
          - expr: "`${results?.load}` === ''"
            modules: []
        default:
          -
            id: done
            value:
              type: identity
  early_return: load
schema:
  type: object
  order: [since]
  required:
    - since
  properties:
    # The start of the period.
    since:
      type: string
# Kept by the billing team.
