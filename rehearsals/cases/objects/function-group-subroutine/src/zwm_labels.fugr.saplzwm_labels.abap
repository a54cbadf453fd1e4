INCLUDE lzwm_labelstop.
INCLUDE lzwm_labelsuxx.
INCLUDE lzwm_labelsf01.
