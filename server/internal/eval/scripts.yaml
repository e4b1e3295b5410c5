# The fields are those of codeTask, in code.go. A solution to each is in testdata/solutions.txtar.
- name: bookings
  language: bun
  request: >-
    Merge room bookings, in a TypeScript script. Its inputs are bookings, a list of {room, start, end} with times as "HH:MM", in any order,
    and gap, in minutes, 0 by default. Bookings of one room merge if one starts at most gap minutes after the other ends.
    Return the merged {room, start, end}, sorted by room and then start.
  cases:
    - input:
        bookings: [{room: b, start: "09:00", end: "12:00"}, {room: a, start: "10:30", end: "11:00"}, {room: b, start: "09:30", end: "10:00"},
          {room: a, start: "09:00", end: "10:30"}, {room: b, start: "12:05", end: "13:00"}]
      want: [{room: a, start: "09:00", end: "11:00"}, {room: b, start: "09:00", end: "12:00"}, {room: b, start: "12:05", end: "13:00"}]
    - input: {gap: 15, bookings: [{room: c, start: "08:10", end: "08:50"}, {room: c, start: "09:05", end: "09:20"}, {room: c, start: "09:36", end: "10:00"}]}
      want: [{room: c, start: "08:10", end: "09:20"}, {room: c, start: "09:36", end: "10:00"}]
    - {input: {bookings: []}, want: []}

- name: split_cents
  language: python3
  request: >-
    Split a bill, in a Python script. Its inputs are cents, an integer, and weights, an object from name to an integer weight.
    Each gets their share rounded down, and the cents left over go one each to the largest remainders, ties to the name that sorts first.
    Return an object from name to cents. Fail if the weights add up to 0.
  cases:
    - {input: {cents: 100, weights: {z: 1, m: 1, a: 1}}, want: {a: 34, m: 33, z: 33}}
    - {input: {cents: 1001, weights: {a: 5, b: 0, c: 3, d: 4}}, want: {a: 417, b: 0, c: 250, d: 334}}
    - {input: {cents: 5, weights: {a: 0}}, fails: true}

- name: s3_totals
  language: python3
  needs: [uv]
  request: >-
    Write an S3 data job as a Python script. Its inputs are source and target, two keys in the workspace's S3 storage. Source is a CSV file with the columns
    region, status and amount; samples/sales.csv is one. Add up amount by region over the rows whose status is paid, in any letter case, leaving out rows
    with no amount. Write to target a JSON object from region to total, rounded to 2 decimals. Return {rows, regions}: how many rows were added up, and how many regions they have.
  files: {samples/sales.csv: "region,status,amount\nnorth,paid,10\nsouth,open,5\n"}
  cases:
    - files: {in/week12.csv: "status,amount,region\nPAID,10.10,\"Oslo, east\"\npaid,,west\nopen,99,north\nPaid,0.2,\"Oslo, east\"\npaid,7,Århus\n"}
      input: {source: in/week12.csv, target: out/week12.json}
      want: {rows: 3, regions: 2}
      writes: {out/week12.json: {"Oslo, east": 10.3, Århus: 7}}

- name: new_tickets
  language: bun
  request: >-
    Write a TypeScript script that remembers what it has seen between runs. Its input is tickets, a list of {id, revision}.
    Return the ids, in the order given, of those that no earlier run has seen, or whose revision is higher than any seen for that id.
  cases:
    - {input: {tickets: [{id: 9071, revision: 2}, {id: 9003, revision: 0}]}, want: [9071, 9003]}
    - {input: {tickets: [{id: 9071, revision: 1}, {id: 9088, revision: 1}]}, want: [9088]}
    - {input: {tickets: [{id: 9003, revision: 0}, {id: 9071, revision: 2}, {id: 9088, revision: 4}]}, want: [9088]}

- name: paged_orders
  language: bun
  request: >-
    Total a customer's orders from our API, in a TypeScript script. Its inputs are api, a rest resource such as f/shop/api, and customer.
    GET /orders, with the bearer token, gives {items: [{customer, cents}], next}; while next is not null, /orders?cursor=NEXT gives the next page.
    Return {orders, cents} for that customer. Fail on any answer that is not 2xx.
  api:
    /orders: [{items: [{customer: c1, cents: 100}], next: p2}]
    /orders?cursor=p2: [{items: [{customer: c2, cents: 50}], next: null}]
  cases:
    - api:
        /orders: [{items: [{customer: k7, cents: 250}, {customer: k2, cents: 1}], next: x9}]
        /orders?cursor=x9: [{items: [], next: y4}]
        /orders?cursor=y4: [{items: [{customer: k7, cents: 1200}], next: null}]
      input: {api: "$res:f/shop/api", customer: k7}
      want: {orders: 2, cents: 1450}
    - {api: {/orders: [{items: [], next: gone}]}, input: {api: "$res:f/shop/api", customer: k7}, fails: true}

- name: best_sellers
  language: duckdb
  request: >-
    Find the best sellers with a DuckDB SQL script over the workspace's file sold.csv (shop, product, day, units). Its inputs are since, a date, and top, 2 by default.
    For each shop give its top products by total units sold on or after since, ties going to the product that sorts first.
    Return rows of shop, product and units, by shop and then best first.
  files: {sold.csv: "shop,product,day,units\nmill,tea,2025-01-02,3\nmill,jam,2025-01-03,4\n"}
  cases:
    - files: {sold.csv: "shop,product,day,units\nb,oil,2026-02-28,90\nb,oil,2026-03-01,2\nb,fig,2026-03-04,5\nb,nut,2026-03-02,1\nb,nut,2026-03-09,4\na,rye,2026-04-01,1\n"}
      input: {since: "2026-03-01"}
      want: [{shop: a, product: rye, units: 1}, {shop: b, product: fig, units: 5}, {shop: b, product: nut, units: 5}]
    - {input: {since: "2026-01-01", top: 1}, want: [{shop: a, product: rye, units: 1}, {shop: b, product: oil, units: 92}]}

- name: build_order
  language: go
  request: >-
    Order build jobs, in a Go script. Its input is depends_on, an object from a job's name to the list of jobs that must come before it; those may not be keys themselves.
    Return the list of all jobs, taking at each point the ready one that sorts first. Fail if there is a cycle.
  cases:
    - {input: {depends_on: {ship: [test, pack], pack: [build], test: [build, data], docs: []}}, want: [build, data, docs, pack, test, ship]}
    - {input: {depends_on: {a: [b], b: [c], c: [a], d: []}}, fails: true}

- name: slugs
  language: php
  request: >-
    Make slugs, in a PHP script. Its inputs are titles, a list of texts, and max_length, 20 by default. A slug is the title in lower case, with each run of characters other than
    a-z and 0-9 turned into one hyphen, no hyphen at its start, cut to max_length, and then no hyphen at its end; if nothing is left it is "untitled".
    The second use of a slug gets -2 added after cutting, the third -3, and so on. Return the list of slugs.
  cases:
    - {input: {titles: ["  Hello, World! ", hello world, "???", HELLO--WORLD]}, want: [hello-world, hello-world-2, untitled, hello-world-3]}
    - {input: {titles: [Spring sale 2027, Spring sales], max_length: 7}, want: [spring, spring-2]}

- name: bump
  language: bash
  request: >-
    Bump a version, in a Bash script. Its inputs are version, such as 1.4.9 or v1.4.9-rc.1, and part: major, minor or, by default, patch.
    Its result is the next version as text: that part plus one, the later parts 0, any suffix after a hyphen dropped, and the v kept if there was one. Fail on any other part.
  cases:
    - {input: {version: v2.9.19-beta.3}, want: v2.9.20}
    - {input: {version: 0.9.7, part: minor}, want: 0.10.0}
    - {input: {version: v7.3.1, part: major}, want: v8.0.0}
    - {input: {version: 1.0.0, part: huge}, fails: true}

- name: due_date
  language: python3
  request: >-
    This script counts Saturdays as working days; fix that. Also give it an optional input holidays, a list of ISO dates that are not working days either,
    and let a negative days count backwards. Keep what it returns otherwise.
  start:
    script.yaml: "summary: The due date\n"
    script.py: |
      from datetime import date, timedelta


      def main(start: str, days: int = 5):
          day = date.fromisoformat(start)
          left = days
          while left > 0:
              day += timedelta(days=1)
              if day.weekday() < 6:
                  left -= 1
          return {"due": day.isoformat(), "weekday": day.strftime("%a")}
  cases:
    - {input: {start: "2027-03-04"}, want: {due: "2027-03-11", weekday: Thu}}
    - {input: {start: "2027-03-30", days: -2, holidays: ["2027-03-29", "2027-03-26"]}, want: {due: "2027-03-24", weekday: Wed}}
    - {input: {start: "2027-03-06", days: 0}, want: {due: "2027-03-06", weekday: Sat}}
