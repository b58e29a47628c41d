- name: a note joins the earlier ones
  files: {notes.db: fixtures/one-note.db}
  steps:
    - {tool: add_note, args: {ticket_id: 1, text: Sent a new roller.}}
    - {tool: read_notes, args: {ticket_id: 1}, expect: {equals: [Asked for a photo., Sent a new roller.]}}
    - {tool: read_notes, args: {ticket_id: 2}, expect: {equals: []}}
