description: What is the answer to a question about a photo?
fields:
  - {name: image, kind: image}
  - question
  - {name: choices, kind: choices, optional: true}
model: HuggingFaceTB/SmolVLM-500M-Instruct
