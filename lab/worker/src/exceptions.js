// SAP's system exceptions: their place in the hierarchy, so that CATCH matches as it does there, the runtime
// error that each becomes when nobody catches it, and its text.

/** @type {[name: string, parent: string, error?: string, text?: string][]} */
const TABLE = [
  ["CX_STATIC_CHECK", "CX_ROOT"],
  ["CX_DYNAMIC_CHECK", "CX_ROOT"],
  ["CX_NO_CHECK", "CX_ROOT"],
  [
    "CX_SY_NO_HANDLER",
    "CX_NO_CHECK",
    undefined,
    "An exception was neither handled locally nor declared in a RAISING clause",
  ],
  ["CX_FTD_PARAMETER_NOT_FOUND", "CX_DYNAMIC_CHECK"],
  ["CX_SY_ARITHMETIC_ERROR", "CX_DYNAMIC_CHECK"],
  ["CX_SY_ZERODIVIDE", "CX_SY_ARITHMETIC_ERROR", "COMPUTE_INT_ZERODIVIDE", "Division by zero"],
  [
    "CX_SY_ARITHMETIC_OVERFLOW",
    "CX_SY_ARITHMETIC_ERROR",
    "COMPUTE_INT_PLUS_OVERFLOW",
    "Overflow in an arithmetic operation",
  ],
  [
    "CX_SY_ARG_OUT_OF_DOMAIN",
    "CX_SY_ARITHMETIC_ERROR",
    "COMPUTE_MATH_DOMAIN",
    "The argument is outside the function's domain",
  ],
  ["CX_SY_CONVERSION_ERROR", "CX_DYNAMIC_CHECK"],
  [
    "CX_SY_CONVERSION_NO_NUMBER",
    "CX_SY_CONVERSION_ERROR",
    "CONVT_NO_NUMBER",
    "The argument cannot be interpreted as a number",
  ],
  ["CX_SY_CONVERSION_OVERFLOW", "CX_SY_CONVERSION_ERROR", "BCD_FIELD_OVERFLOW", "Overflow when converting a value"],
  [
    "CX_SY_CONVERSION_NO_DATE_TIME",
    "CX_SY_CONVERSION_ERROR",
    "CONVT_NO_DATE_TIME",
    "The value is not a valid date or time",
  ],
  ["CX_SY_ITAB_ERROR", "CX_DYNAMIC_CHECK"],
  [
    "CX_SY_ITAB_LINE_NOT_FOUND",
    "CX_SY_ITAB_ERROR",
    "ITAB_LINE_NOT_FOUND",
    "The specified row was not found in the table",
  ],
  ["CX_SY_ITAB_DUPLICATE_KEY", "CX_SY_ITAB_ERROR", "ITAB_DUPLICATE_KEY", "A row with the same key already exists"],
  ["CX_SY_DATA_ACCESS_ERROR", "CX_DYNAMIC_CHECK"],
  [
    "CX_SY_RANGE_OUT_OF_BOUNDS",
    "CX_SY_DATA_ACCESS_ERROR",
    "DATA_OFFSET_LENGTH_TOO_LARGE",
    "Invalid access to a part of a field",
  ],
  ["CX_SY_REF_IS_INITIAL", "CX_DYNAMIC_CHECK", "OBJECTS_OBJREF_NOT_ASSIGNED", "Dereferencing of the NULL reference"],
  [
    "CX_SY_MOVE_CAST_ERROR",
    "CX_DYNAMIC_CHECK",
    "MOVE_CAST_ERROR",
    "The source type is not compatible with the target type",
  ],
  ["CX_SY_SQL_ERROR", "CX_DYNAMIC_CHECK"],
  ["CX_SY_OPEN_SQL_ERROR", "CX_SY_SQL_ERROR"],
  [
    "CX_SY_OPEN_SQL_DB",
    "CX_SY_OPEN_SQL_ERROR",
    "SAPSQL_ARRAY_INSERT_DUPREC",
    "The array insert causes a duplicate record",
  ],
  ["CX_SY_DYNAMIC_OSQL_ERROR", "CX_SY_OPEN_SQL_ERROR"],
  [
    "CX_SY_DYNAMIC_OSQL_SEMANTICS",
    "CX_SY_DYNAMIC_OSQL_ERROR",
    "SAPSQL_PARSE_ERROR",
    "The SQL statement could not be executed",
  ],
  ["CX_SY_DYN_CALL_ERROR", "CX_DYNAMIC_CHECK"],
  ["CX_SY_DYN_CALL_ILLEGAL_CLASS", "CX_SY_DYN_CALL_ERROR", "DYN_CALL_METH_CLASS_NOT_FOUND", "The class does not exist"],
  ["CX_SY_DYN_CALL_ILLEGAL_METHOD", "CX_SY_DYN_CALL_ERROR", "DYN_CALL_METH_NOT_FOUND", "The method does not exist"],
  [
    "CX_SY_DYN_CALL_ILLEGAL_FUNC",
    "CX_SY_DYN_CALL_ERROR",
    "CALL_FUNCTION_NOT_FOUND",
    "The function module does not exist",
  ],
  ["CX_SY_DYN_CALL_ILLEGAL_FORM", "CX_SY_DYN_CALL_ERROR", "PERFORM_NOT_FOUND", "The subroutine does not exist"],
  ["CX_SY_DYN_CALL_PARAMETER_ERROR", "CX_SY_DYN_CALL_ERROR"],
  [
    "CX_SY_DYN_CALL_PARAM_MISSING",
    "CX_SY_DYN_CALL_PARAMETER_ERROR",
    "CALL_FUNCTION_PARM_MISSING",
    "A mandatory parameter was not filled",
  ],
  [
    "CX_SY_DYN_CALL_PARAM_NOT_FOUND",
    "CX_SY_DYN_CALL_PARAMETER_ERROR",
    "CALL_FUNCTION_PARM_UNKNOWN",
    "The parameter does not exist",
  ],
  [
    "CX_SY_DYN_CALL_ILLEGAL_TYPE",
    "CX_SY_DYN_CALL_PARAMETER_ERROR",
    "CALL_FUNCTION_CONFLICT_TYPE",
    "An argument does not have the type of its parameter",
  ],
  [
    "CX_SY_REPLACE_INFINITE_LOOP",
    "CX_DYNAMIC_CHECK",
    "REPLACE_INFINITE_LOOP",
    "An empty text cannot be replaced everywhere",
  ],
  ["CX_SY_CREATE_ERROR", "CX_DYNAMIC_CHECK"],
  [
    "CX_SY_CREATE_OBJECT_ERROR",
    "CX_SY_CREATE_ERROR",
    "CREATE_OBJECT_CLASS_NOT_FOUND",
    "The object could not be created",
  ],
  ["CX_SY_CREATE_DATA_ERROR", "CX_SY_CREATE_ERROR", "CREATE_DATA_UNKNOWN_TYPE", "The data object could not be created"],
  [
    "CX_SY_STRG_PAR_VAL",
    "CX_DYNAMIC_CHECK",
    "STRG_ILLEGAL_PAR",
    "A parameter of a string function has an invalid value",
  ],
  ["CX_SY_REGEX", "CX_DYNAMIC_CHECK", "INVALID_REGEX", "The regular expression is invalid"],
  ["CX_SY_INVALID_REGEX", "CX_SY_REGEX", "INVALID_REGEX", "The regular expression is invalid"],
  ["CX_ABAP_INVALID_VALUE", "CX_STATIC_CHECK"],
  [
    "CX_LAB_MODEL_ERROR",
    "CX_NO_CHECK",
    undefined,
    "Processing was stopped because of an error in the application's model",
  ],
];

/** The attributes that a class adds to those of its superclass. @type {Record<string, string[]>} */
const ATTRIBUTES = {
  CX_ABAP_INVALID_VALUE: ["value"],
  CX_SY_ARITHMETIC_ERROR: ["operation"],
  CX_SY_CONVERSION_NO_NUMBER: ["value"],
  CX_SY_CONVERSION_OVERFLOW: ["value"],
  CX_SY_CREATE_DATA_ERROR: ["typename"],
  CX_SY_CREATE_OBJECT_ERROR: ["classname"],
  CX_SY_DYN_CALL_ERROR: ["function", "classname", "methodname"],
  CX_SY_DYN_CALL_PARAMETER_ERROR: ["parameter"],
  CX_SY_DYNAMIC_OSQL_SEMANTICS: ["token"],
  CX_SY_MOVE_CAST_ERROR: ["source_typename", "target_typename"],
  CX_SY_NO_HANDLER: ["classname"],
  CX_SY_SQL_ERROR: ["sqlmsg"],
};

/** The constants for TEXTID, beside the one that is named like its class. @type {Record<string, string[]>} */
const TEXT_IDS = {
  CX_SY_DYN_CALL_ILLEGAL_METHOD: ["private_method"],
  CX_SY_DYNAMIC_OSQL_SEMANTICS: ["unknown_table_name"],
};

export const EXCEPTIONS = Object.fromEntries(
  TABLE.map(([name, parent, error, text]) => [
    name,
    { parent, error, text, attributes: ATTRIBUTES[name] ?? [], textIds: [name, ...(TEXT_IDS[name] ?? [])] },
  ]),
);
