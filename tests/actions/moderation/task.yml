name: moderation
description: Does a post break the rules?
function: model.py:predict
labels: [insult, threat, spam]
thresholds: 0.5
questions: [why, confidence, similar, performance, about_model, about_data]
data: posts.csv
data_public: true
