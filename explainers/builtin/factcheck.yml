description: Do the documents support a claim?
fields:
  - {name: evidence, kind: documents}
  - claim
edit: claim
model: MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli
rename: {entailment: supported, contradiction: refuted, neutral: not enough evidence}
examples:  # model-written; the places and schemes are invented
  - claim: Everyone over 65 gets the $900 grocery card.
    evidence:
      - The grocery card is a benefit of some private health plans. Only people over 65 with a private plan get the $900 grocery card. People on the public plan do not get it.
      - The consumer office has warned about adverts that promise free groceries. Many of them collect phone numbers for insurance sellers.
      - Enrolment for private plans opens in October and closes in December.
  - claim: The Harbour Bridge opened in 1952.
    evidence: Work on the Harbour Bridge began in 1924. The bridge opened in 1932 and carries eight lanes of traffic.
  - claim: The city library is open on Sundays.
    evidence: The city library opens at nine on weekdays, and at noon on Saturdays and Sundays.
