# The fields are those of codeTask, in code.go. A solution to each is in testdata/solutions.txtar.
- name: price_orders
  steps: [forloopflow, branchone]
  request: >-
    Price orders, in a workflow. Its inputs are orders, a list of {id, cents, cancelled}, and threshold, 10000 by default. First drop the cancelled ones.
    Then loop over the rest with a branch: an order of at least threshold gets 10% off, rounded down to a whole cent of discount; any other gets 495 added for shipping.
    Last, return {total, discounted}: the sum of the prices, and the ids of the discounted orders in their order.
  cases:
    - input: {orders: [{id: a, cents: 10000, cancelled: false}, {id: b, cents: 50000, cancelled: true}, {id: c, cents: 9999, cancelled: false}, {id: d, cents: 12349, cancelled: false}]}
      want: {total: 30609, discounted: [a, d]}
    - {input: {threshold: 100, orders: [{id: e, cents: 205, cancelled: false}]}, want: {total: 185, discounted: [e]}}
    - {input: {orders: []}, want: {total: 0, discounted: []}}

- name: text_report
  steps: [branchall]
  request: >-
    Analyse a text, in a workflow whose input is text. First split it into lower-case words, which are runs of the letters a-z. Then run three branches in parallel:
    the number of words; the commonest word, ties to the one that sorts first; and the longest word, ties to the earliest. Return {count, commonest, longest}, with null for the words if there are none.
  cases:
    - {input: {text: "Water turns the wheel; the WHEEL turns stone, 24/7."}, want: {count: 8, commonest: the, longest: water}}
    - {input: {text: "42!"}, want: {count: 0, commonest: null, longest: null}}

- name: pay_off
  steps: [whileloopflow]
  request: >-
    Pay off a loan, in a workflow with a while loop of one round a month. Its inputs are balance (above 0), payment and percent, all integers. Each month adds percent of the balance as interest,
    rounded down, and then takes off the payment, or what is left if that is less. Stop once the balance is 0, or after 24 months.
    Return {months, interest, left}: the rounds, all the interest, and the balance at the end.
  cases:
    - {input: {balance: 1000, payment: 400, percent: 10}, want: {months: 4, interest: 207, left: 0}}
    - {input: {balance: 100, payment: 1, percent: 1}, want: {months: 24, interest: 24, left: 100}}

- name: refund
  request: >-
    Approve a refund, in a workflow. Its inputs are price and days_used. Work out the refund: price less a thirtieth of it for each day used, rounded to the nearest integer and at least 0.
    Then wait for one approval, whose form asks for an integer bonus. Once approved, return {status: "paid", amount}, the refund plus the bonus. If it is rejected, do not fail: return {status: "rejected", amount: 0}.
  cases:
    - {input: {price: 900, days_used: 7}, answer: {approved: true, payload: {bonus: 25}}, want: {status: paid, amount: 715}}
    - {input: {price: 100, days_used: 45}, answer: {approved: true, payload: {bonus: 3}}, want: {status: paid, amount: 3}}
    - {input: {price: 900, days_used: 7}, answer: {approved: false}, want: {status: rejected, amount: 0}}

- name: flaky_rates
  request: >-
    Convert an amount, in a workflow whose inputs are amount and currency. One step calls GET /rates on the rest resource f/shop/api, with its bearer token, which gives an object from currency to rate.
    The API is often down: have that step fail on an error status, and the workflow retry it up to 3 times with no delay.
    A second step returns amount times the currency's rate, rounded to 2 decimals, and fails if there is no such rate.
  api: {/rates: [null, {EUR: 0.9, GBP: 0.8}]}
  cases:
    - {api: {/rates: [null, null, null, {NOK: 10.437}]}, input: {amount: 12, currency: NOK}, want: 125.24}
    - {api: {/rates: [null, null, null, null, {NOK: 10}]}, input: {amount: 12, currency: NOK}, fails: true}
    - {api: {/rates: [{NOK: 10}]}, input: {amount: 1, currency: SEK}, fails: true}

- name: charge_all
  steps: [forloopflow, script]
  request: >-
    Charge invoices, in a workflow whose input is invoices, a list of {id, cents}. Loop over them, 3 at a time, calling the deployed script f/shop/charge with invoice_id, cents and merchant,
    which is the variable f/shop/merchant. It returns {receipt} or throws, and one failure must not stop the others. Return {receipts, failed}: the receipts, and the ids of the invoices that failed, both in the invoices' order.
  variables: {f/shop/merchant: M77}
  deployed:
    - kind: script
      path: f/shop/charge
      files:
        script.ts: |
          export async function main(invoice_id: string, cents: number, merchant: string) {
            if (cents <= 0 || cents > 5000) throw new Error("card declined");
            return { receipt: `${merchant}-${invoice_id}` };
          }
  cases:
    - input: {invoices: [{id: i1, cents: 9000}, {id: i2, cents: 10}, {id: i3, cents: 0}, {id: i4, cents: 5000}]}
      want: {receipts: [M77-i2, M77-i4], failed: [i1, i3]}

- name: safe_import
  request: >-
    Import a record, in a workflow whose input is raw, a text. A step with the id parse reads it as JSON. A step with the id validate throws unless that has an email with an @ in it.
    A last step returns {ok: true, email}, with the email trimmed and in lower case. Add a failure handler, so that if any step fails the run still succeeds, with {recover: true, ok: false, step}, where step is the id of the one that failed.
  cases:
    - {input: {raw: '{"email": " Dev1@Example.COM "}'}, want: {ok: true, email: dev1@example.com}}
    - {input: {raw: '{"email": '}, want: {recover: true, ok: false, step: parse}}
    - {input: {raw: '{"name": "x"}'}, want: {recover: true, ok: false, step: validate}}

- name: restock
  steps: [pipeline]
  request: >-
    Plan a restock, in a workflow. Its inputs are minimum, an integer, and in_packs, false by default. Run the deployed pipeline f/shop/low_stock with its parameter below set to minimum; it gives rows of {sku, units}.
    If there are none, stop early with the result []. Otherwise a step makes a list of {sku, order}, where order brings units up to minimum.
    A last step rounds each order up to a multiple of 12, and is skipped unless in_packs is true.
  files: {stock.csv: "sku,units\nA1,3\nB2,40\n"}
  deployed:
    - kind: pipeline
      path: f/shop/low_stock
      files:
        pipeline.py: |
          import flowfile as ff
          below = ff.param("below", ff.Int64)
          low = ff.read_csv("stock.csv").filter(ff.col("units") < below).sort("sku")
  cases:
    - {files: {stock.csv: "sku,units\nZ9,7\nK4,30\nC3,18\nD1,5\n"}, input: {minimum: 30}, want: [{sku: C3, order: 12}, {sku: D1, order: 25}, {sku: Z9, order: 23}]}
    - {input: {minimum: 30, in_packs: true}, want: [{sku: C3, order: 12}, {sku: D1, order: 36}, {sku: Z9, order: 24}]}
    - {input: {minimum: 2, in_packs: true}, want: []}

- name: seat_labels
  steps: [forloopflow, forloopflow]
  request: >-
    Label seats, in a workflow. Its inputs are hall, a text, and rows, a list of {name, seats} where seats is a list of {number, broken}. Loop over the rows and, in a loop inside that, over each row's seats,
    making the label HALL/ROW-NUMBER with the number padded to two digits, such as east/B-07. Return one flat list of the labels of the seats that are not broken, in order.
  cases:
    - input:
        hall: west
        rows: [{name: A, seats: [{number: 3, broken: false}, {number: 4, broken: true}]}, {name: B, seats: []}, {name: C, seats: [{number: 11, broken: false}, {number: 1, broken: false}]}]
      want: [west/A-03, west/C-11, west/C-01]

- name: add_coupon
  request: >-
    Add coupons to this workflow: a new input coupon, an empty text by default, and a new step before the tax is worked out. The coupon HALF, in any letter case, halves the net amount, rounding down;
    any other changes nothing. The tax and the final amounts must use the reduced net. Also raise the tax from 20 to 25 percent.
  start:
    flow.yaml: |
      summary: Total a basket
      schema:
        type: object
        properties:
          lines: {type: array}
        required: [lines]
      value:
        modules:
          # All amounts are in cents.
          - id: net
            value:
              type: rawscript
              language: bun
              content: '!inline net.ts'
              input_transforms:
                lines: {type: javascript, expr: flow_input.lines}
          - id: tax
            value:
              type: rawscript
              language: bun
              content: |
                export async function main(net: number, percent: number) {
                  return Math.round((net * percent) / 100);
                }
              input_transforms:
                net: {type: javascript, expr: results.net}
                percent: {type: static, value: 20}
          - id: total
            value:
              type: rawscript
              language: bun
              content: |
                export async function main(net: number, tax: number) {
                  return { net, tax, gross: net + tax };
                }
              input_transforms:
                net: {type: javascript, expr: results.net}
                tax: {type: javascript, expr: results.tax}
    net.ts: |
      export async function main(lines: { cents: number; count: number }[]) {
        return lines.reduce((sum, line) => sum + line.cents * line.count, 0);
      }
  cases:
    - {input: {lines: [{cents: 333, count: 3}], coupon: Half}, want: {net: 499, tax: 125, gross: 624}}
    - {input: {lines: [{cents: 100, count: 2}, {cents: 40, count: 1}]}, want: {net: 240, tax: 60, gross: 300}}
