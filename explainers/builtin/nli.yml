description: Does a premise entail a hypothesis, contradict it, or neither?
fields: [premise, hypothesis]
edit: hypothesis
model: cross-encoder/nli-deberta-v3-small
rename: {CONTRADICTION: contradiction, ENTAILMENT: entailment, NEUTRAL: neutral}
examples:  # model-written
  - premise: A woman in a red coat is walking her dog through the snow.
    hypothesis: A woman is outdoors.
  - premise: Two boys are playing football on the beach.
    hypothesis: The boys are asleep at home.
  - premise: A man is buying flowers at a market stall.
    hypothesis: The man is buying flowers for his wife.
