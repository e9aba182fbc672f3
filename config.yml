recipe: default.v1
assistant_id: askwhy
language: en

pipeline:
  - name: bot.inside_rasa.nlu.component.MessageReader
    model: Xenova/all-MiniLM-L6-v2
    # Intents that can share a message with each other, or with the text they are about.
    combinable: [why, why_not, how_to_change, what_if, predict, confidence, similar, performance, about_model,
                 about_data, another, second_opinion, keep, undo, restore, compare, example, switch_task]
    about_a_text: [why, why_not, how_to_change, predict, confidence, similar]

policies:
  - name: MemoizationPolicy
    max_history: 3
  - name: RulePolicy
    # An action that another action called for (the second question of a message) has no rule: wait after it.
    core_fallback_action_name: action_listen
