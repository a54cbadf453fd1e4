"! An exception whose text is a message of a message class.
INTERFACE if_t100_message PUBLIC.
  INTERFACES if_message.
  TYPES: BEGIN OF ty_key,
           msgid TYPE symsgid,
           msgno TYPE symsgno,
           attr1 TYPE char255,
           attr2 TYPE char255,
           attr3 TYPE char255,
           attr4 TYPE char255,
         END OF ty_key.
  CONSTANTS: BEGIN OF default_textid,
               msgid TYPE symsgid VALUE 'SY',
               msgno TYPE symsgno VALUE '530',
               attr1 TYPE char255 VALUE '',
               attr2 TYPE char255 VALUE '',
               attr3 TYPE char255 VALUE '',
               attr4 TYPE char255 VALUE '',
             END OF default_textid.
  DATA t100key TYPE ty_key.
ENDINTERFACE.
