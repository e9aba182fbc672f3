description: Which choice answers a question?
fields:
  - {name: context, optional: true}
  - question
  - {name: choices, kind: choices}
model: google/flan-t5-base
prompt: "{context}\n\n{question}\nOPTIONS:\n{options}"
statement: The answer is {label}.
examples:  # model-written
  - context: Dear Ann, I am so glad that you are coming on Saturday. I will meet you at the train station at ten. Then we can have lunch at my house and spend the afternoon at the lake. Bring a warm coat.
    question: How will Ann travel?
    choices: [by train, on foot, by car, by boat]
  - question: Where would you keep milk so that it stays fresh?
    choices: [fridge, oven, cupboard, garden]
