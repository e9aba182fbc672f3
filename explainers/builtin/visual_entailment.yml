description: Is a statement true of a photo?
fields:
  - {name: image, kind: image}
  - hypothesis
edit: hypothesis
model: HuggingFaceTB/SmolVLM-500M-Instruct
prompt: "Does this sentence describe the image correctly? \"{hypothesis}\"\nAnswer yes or no."
rename: {"Yes": entailment, "No": contradiction}
