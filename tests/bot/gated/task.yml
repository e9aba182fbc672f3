name: gated
description: Is a remark kind or rude?
fields: [text, {name: notes, kind: documents, optional: true}]
function: model.py:predict
labels: [rude, kind]
questions: [why, what_if, confidence, about_model]
