transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %other = transform.get_parent_op %root : (!transform.any_op) -> !transform.any_op
  transform.sequence %other, %root : (!transform.any_op, !transform.any_op) failures(suppress) {
  ^bb0(%a: !transform.any_op, %b: !transform.any_op):
    %0 = transform.structured.interchange %a iterator_interchange = [1, 0] : (!transform.any_op) -> !transform.any_op
  }
}
// -----
pdl.pattern : benefit(1) {
  %type = pdl.type
  %root = pdl.operation -> (%type : !pdl.type)
  pdl.rewrite %root {
    %0 = pdl.range %type, %type : !pdl.type, !pdl.type
    %1 = pdl.range : !pdl.range<value>
  }
}
