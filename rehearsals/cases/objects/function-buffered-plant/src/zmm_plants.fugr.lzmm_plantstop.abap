FUNCTION-POOL zmm_plants.

TYPES: BEGIN OF ty_plant,
         werks TYPE c LENGTH 4,
         fabkl TYPE c LENGTH 2,
       END OF ty_plant.
DATA gt_plants TYPE SORTED TABLE OF ty_plant WITH UNIQUE KEY werks.
