include "tosa/base.td"

include "tosa/constants.td"
include "tosa/pad.td"
include "tosa/rescale.td"
