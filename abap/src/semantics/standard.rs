//! The reviewed list of SAP's code. What is not on it counts as having effects.
//!
//! An entry is a class, an interface or a function module. A `*` at its end stands for any rest of the name, and
//! `=>` limits it to some methods. Code belongs on the harmless list only if it writes nothing outside the session's
//! memory, waits for nobody, and runs no code that it is given by name.

use super::Effect;
use super::index::last_name;

const HARMLESS: &[&str] = &[
    // ABAP Unit and its doubles
    "CL_ABAP_UNIT_ASSERT CL_AUNIT_ASSERT IF_CONSTRAINT CL_ABAP_TESTDOUBLE IF_ABAP_TESTDOUBLE_*",
    "CL_OSQL_TEST_ENVIRONMENT IF_OSQL_TEST_ENVIRONMENT IF_OSQL_STUB CL_CDS_TEST_ENVIRONMENT IF_CDS_TEST_ENVIRONMENT",
    "CL_FUNCTION_TEST_ENVIRONMENT IF_FUNCTION_TEST_ENVIRONMENT IF_FUNCTION_TESTDOUBLE IF_FTD_* CL_BOTD_* IF_BOTD_*",
    // Descriptions of types
    "CL_ABAP_TYPEDESCR CL_ABAP_DATADESCR CL_ABAP_ELEMDESCR CL_ABAP_ENUMDESCR CL_ABAP_COMPLEXDESCR CL_ABAP_STRUCTDESCR",
    "CL_ABAP_TABLEDESCR CL_ABAP_REFDESCR CL_ABAP_OBJECTDESCR CL_ABAP_CLASSDESCR CL_ABAP_INTFDESCR",
    // Exceptions and their texts
    "CX_*=>CONSTRUCTOR,GET_TEXT,GET_LONGTEXT,GET_SOURCE_POSITION IF_MESSAGE CL_MESSAGE_HELPER",
    // Texts, bytes, numbers and times
    "CL_ABAP_CHAR_UTILITIES CL_ABAP_STRING_UTILITIES CL_ABAP_CONTAINER_UTILITIES CL_ABAP_REGEX CL_ABAP_MATCHER",
    "CL_ABAP_CONV_* IF_ABAP_CONV_* CL_ABAP_CODEPAGE CL_BCS_CONVERT CL_GDT_CONVERSION CL_ABAP_FORMAT CL_ABAP_DYN_PRG",
    "CL_HTTP_UTILITY CL_WEB_HTTP_UTILITY CL_ABAP_GZIP CL_ABAP_ZIP CL_ABAP_MESSAGE_DIGEST CL_ABAP_HMAC",
    "CL_ABAP_MATH CL_ABAP_DECFLOAT CL_ABAP_BIGINT CL_ABAP_EXCEPTIONAL_VALUES CL_ABAP_RANDOM* CL_ABAP_CORRESPONDING",
    "CL_ABAP_TSTMP CL_ABAP_DATFM CL_ABAP_TIMEFM CL_ABAP_UTCLONG CL_ABAP_CONTEXT_INFO CL_ABAP_SYST CL_I18N_LANGUAGES",
    "CL_SYSTEM_UUID IF_SYSTEM_UUID* CL_UUID_FACTORY CL_ABAP_WEAK_REFERENCE CL_ABAP_ITAB_UTILITIES",
    "CL_OBJECT_COLLECTION CL_OBJECT_COLLECTION_ITERATOR IF_OBJECT_COLLECTION IF_OBJECT_COLLECTION_ITERATOR",
    // XML and JSON in memory. A stream may also be a file or an address, so its factory is limited.
    "CL_IXML IF_IXML CL_SXML_STRING_* CL_SXML_TABLE_* IF_SXML* /UI2/CL_JSON=>SERIALIZE",
    "IF_IXML_STREAM_FACTORY=>CREATE_ISTREAM_STRING,CREATE_ISTREAM_CSTRING,CREATE_ISTREAM_XSTRING,CREATE_ISTREAM_ITABLE",
    "IF_IXML_STREAM_FACTORY=>CREATE_OSTREAM_CSTRING,CREATE_OSTREAM_XSTRING,CREATE_OSTREAM_ITABLE",
    "IF_IXML_NODE* IF_IXML_ELEMENT IF_IXML_DOCUMENT* IF_IXML_ATTRIBUTE IF_IXML_TEXT IF_IXML_CHARACTER_DATA IF_IXML_COMMENT",
    "IF_IXML_NAMED_NODE_MAP IF_IXML_PARSER IF_IXML_PARSE_ERROR IF_IXML_RENDERER IF_IXML_ENCODING IF_IXML_UNKNOWN",
    "IF_IXML_ISTREAM IF_IXML_OSTREAM IF_IXML_STREAM IF_IXML_CDATA_SECTION IF_IXML_NAMESPACE_*",
    // Function modules that only convert or calculate
    "CONVERSION_EXIT_ALPHA_* CONVERSION_EXIT_ISOLA_* CONVERSION_EXIT_CUNIT_* UNIT_CONVERSION_SIMPLE TEXT_SPLIT",
    "SCMS_STRING_TO_XSTRING SCMS_XSTRING_TO_BINARY SCMS_BINARY_TO_XSTRING SCMS_BINARY_TO_STRING SCMS_BASE64_*",
    "DATE_CHECK_PLAUSIBILITY TIME_CHECK_PLAUSIBILITY DATE_GET_WEEK DATE_COMPUTE_DAY RP_LAST_DAY_OF_MONTHS",
    "RP_CALC_DATE_IN_INTERVAL GET_SYSTEM_TIMEZONE SYSTEM_CALLSTACK GUID_CREATE",
];

/// Only to say more than "SAP's code" where the effect is well known.
const EFFECTS: &[(Effect, &str)] = &[
    (Effect::DatabaseWrite, "CL_SQL_* CL_NUMBERRANGE_* NUMBER_GET_NEXT BAL_DB_SAVE"),
    (Effect::Commit, "BAPI_TRANSACTION_* DB_COMMIT DB_ROLLBACK"),
    (Effect::Lock, "ENQUEUE_* DEQUEUE_* CL_ABAP_LOCK_OBJECT_FACTORY"),
    (Effect::Job, "JOB_OPEN JOB_SUBMIT JOB_CLOSE CL_APJ_RT_API CL_ABAP_PARALLEL"),
    (Effect::Mail, "CL_BCS CL_BCS_MESSAGE CL_BCS_MAIL_MESSAGE SO_NEW_DOCUMENT_* SO_DOCUMENT_SEND_API1"),
    (
        Effect::Network,
        "CL_HTTP_CLIENT IF_HTTP_CLIENT CL_WEB_HTTP_CLIENT_MANAGER IF_WEB_HTTP_CLIENT CL_REST_HTTP_CLIENT",
    ),
    (Effect::File, "CL_GUI_FRONTEND_SERVICES GUI_DOWNLOAD GUI_UPLOAD"),
    (Effect::System, "SXPG_*"),
    (Effect::GeneratedCode, "XCO_CP_GENERATION XCO_GENERATION CL_OO_FACTORY RFC_ABAP_INSTALL_AND_RUN"),
];

/// Whether SAP's code of this name is on the reviewed list. `method` is empty for a function module or a whole class.
pub fn is_harmless(name: &str, method: &str) -> bool {
    HARMLESS.iter().flat_map(|line| line.split(' ')).any(|entry| match entry.split_once("=>") {
        Some((pattern, methods)) => {
            matches(pattern, name)
                && (method == "CLASS_CONSTRUCTOR" || methods.split(',').any(|own| own == last_name(method)))
        }
        None => matches(entry, name),
    })
}

/// A session without effects holds only objects of harmless classes. Of those, only the stream factory has a catch.
pub(super) fn is_harmless_on_any_object(method: &str) -> bool {
    !method.contains("STREAM")
}

/// Whether its name alone tells what it does, so that its source need not be read.
pub(super) fn is_listed(name: &str) -> bool {
    is_harmless(name, "") || effect_of(name) != Effect::Standard
}

/// The effect of code that is not harmless.
pub(super) fn effect_of(name: &str) -> Effect {
    let name = name.split("=>").next().unwrap_or(name);
    let listed = EFFECTS.iter().find(|(_, names)| names.split(' ').any(|pattern| matches(pattern, name)));
    listed.map_or(Effect::Standard, |(effect, _)| *effect)
}

fn matches(pattern: &str, name: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start))
}
