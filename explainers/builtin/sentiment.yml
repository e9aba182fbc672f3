description: Is a review positive or negative?
model: distilbert/distilbert-base-uncased-finetuned-sst-2-english
rename: {NEGATIVE: negative, NEUTRAL: neutral, POSITIVE: positive}
statement: The sentiment in this review is {label}.
examples:  # model-written
  - text: The plot was dull and the acting was wooden.
  - text: A warm, funny film that earns its happy ending.
  - text: We waited an hour for a table. The soup was cold and the waiter was rude, though the dessert was lovely.
