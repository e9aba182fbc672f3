display_information:
  name: askwhy
  description: Ask a model why it gave an answer, how to change it, and what if.
features:
  bot_user:
    display_name: askwhy
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /askwhy
      description: Question the model in a direct message
      usage_hint: "[a text, a question, or forget]"
      should_escape: false
  shortcuts:
    - name: Explain this message
      type: message
      callback_id: explain_message
      description: Get the model's answer, and why, in a direct message
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - chat:write
      - commands
      - files:read
      - files:write
      - im:history
settings:
  socket_mode_enabled: true
  event_subscriptions:
    bot_events:
      - app_mention
      - message.im
  interactivity:
    is_enabled: true
