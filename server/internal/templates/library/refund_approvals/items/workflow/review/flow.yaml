summary: Ask a person about each new refund request
value:
  modules:
    - id: poll
      summary: Look for open requests
      value:
        type: rawscript
        language: sqlite
        is_trigger: true
        content: |
          -- database f/refund_approvals/database
          -- With no rows, the run ends as skipped.
          SELECT id FROM refunds WHERE status = 'open' ORDER BY id LIMIT 100
        input_transforms: {}
    - id: each
      summary: For each request
      value:
        type: forloopflow
        iterator: { type: javascript, expr: results.poll }
        parallel: true
        modules:
          - id: ask
            summary: Approve this refund?
            value:
              type: rawscript
              language: sqlite
              content: |
                -- database f/refund_approvals/database
                -- result_collection=last_statement_first_row
                -- :id (int)
                -- The approver is shown what this step returns.
                SELECT customer, amount, reason FROM refunds WHERE id = :id
              input_transforms:
                id: { type: javascript, expr: flow_input.iter.value.id }
            suspend:
              timeout: 86400
              continue_on_disapprove_timeout: true
              resume_form:
                schema:
                  properties:
                    note: { type: string, description: Kept with an approved request. }
          - id: record
            summary: Record the answer
            value:
              type: rawscript
              language: sqlite
              content: |
                -- database f/refund_approvals/database
                -- result_collection=last_statement_first_row
                -- :id (int)
                -- :status (text)
                -- :note (text)
                -- If two runs ask about one request, the first answer stands.
                UPDATE refunds SET status = :status, note = :note WHERE id = :id AND status = 'open'
                RETURNING id, customer, status, note
              input_transforms:
                id: { type: javascript, expr: flow_input.iter.value.id }
                status:
                  type: javascript
                  expr: |
                    // A request that nobody answered in time stays open, for the next poll.
                    if (!resume?.error) return "approved";
                    return resume.error.name === "SuspendedTimedOut" ? "open" : "rejected";
                note: { type: javascript, expr: 'resume?.note ?? ""' }
