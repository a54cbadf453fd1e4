FUNCTION-POOL zwm_labels.
