CLASS zcl_cs_service_level DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS constructor.
    METHODS hours_left
      IMPORTING contract      TYPE zcs_response-contract
                hours_open    TYPE i
      RETURNING VALUE(result) TYPE i.
  PRIVATE SECTION.
    DATA responses TYPE STANDARD TABLE OF zcs_response WITH EMPTY KEY.
ENDCLASS.

CLASS zcl_cs_service_level IMPLEMENTATION.
  METHOD constructor.
    SELECT * FROM zcs_response INTO TABLE @responses.
  ENDMETHOD.

  METHOD hours_left.
    READ TABLE responses ASSIGNING FIELD-SYMBOL(<response>) WITH KEY contract = contract.
    result = <response>-hours - hours_open.
  ENDMETHOD.
ENDCLASS.
