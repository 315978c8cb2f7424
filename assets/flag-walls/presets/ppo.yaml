default_settings:
  trainer_type: ppo
