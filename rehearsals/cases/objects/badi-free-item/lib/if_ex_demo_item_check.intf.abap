INTERFACE if_ex_demo_item_check PUBLIC.
  TYPES: BEGIN OF ty_item,
           gross    TYPE p LENGTH 8 DECIMALS 2,
           discount TYPE p LENGTH 8 DECIMALS 2,
           percent  TYPE i,
         END OF ty_item.
  METHODS enrich CHANGING cs_item TYPE ty_item.
ENDINTERFACE.
