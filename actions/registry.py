"""Every action in domain.yml, and the function that does its work."""

from actions.handlers import about, audit, change, inputs, social, versions, what_if, why
from actions.step import Handler

HANDLERS: dict[str, Handler] = {
    "action_new_input": inputs.new_input,
    "validate_input_form": inputs.take_field,
    "action_ask_fields_ready": inputs.ask_for_field,
    "action_submit_input": inputs.submit,
    "action_example": inputs.example,
    "action_switch_task": inputs.switch_task,
    "action_cancel": inputs.cancel,
    "action_why": why.why,
    "action_why_not": why.why_not,
    "action_how_to_change": change.how_to_change,
    "action_another": change.another,
    "action_second_opinion": change.second_opinion,
    "action_what_if": what_if.what_if,
    "action_keep": versions.keep,
    "action_undo": versions.undo,
    "action_restore": versions.restore,
    "action_compare": versions.compare,
    "action_predict": about.predict,
    "action_confidence": about.confidence,
    "action_similar": about.similar,
    "action_performance": about.performance,
    "action_about_model": about.about_model,
    "action_about_data": about.about_data,
    "action_relies_on": audit.relies_on,
    "action_in_general": audit.in_general,
    "action_help": social.help,
    "action_greet": social.greet,
    "action_thanks": social.thanks,
    "action_goodbye": social.goodbye,
    "action_affirm": social.affirm,
    "action_out_of_scope": social.out_of_scope,
    "action_clarify": social.clarify,
}
