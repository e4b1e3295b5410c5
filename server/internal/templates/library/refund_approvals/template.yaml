title: Polling with approval
summary: A workflow looks for new refund requests, asks a person about each, and records the answer.
kind: workflow
order: 3
deploy: [resource/database]
steps:
  - item: workflow/review
    text: Press Test. It finds two open requests, and waits for an answer to each.
  - page: inbox
    text: Approve one and reject the other. The run then records both answers and ends.
  - item: script/add_request
    text: Press Test to add a request, as your shop would. The workflow's next run finds only that one.
  - item: workflow/review
    text: Press Deploy, so that a schedule can run it.
  - item: schedule/poll
    text: Press Deploy to poll every five minutes. A poll is skipped while the one before still waits for answers.
