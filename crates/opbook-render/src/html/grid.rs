//! The inputs and results of a `run` example, with small tensors drawn as grids.

use maud::{Markup, html};
use opbook_syntax::{contents_comments, dense_list};

const MOST_COLUMNS: usize = 16;
const MOST_ROWS: usize = 16;

/// Planes of rows of elements.
type Grid<'c> = Vec<Vec<Vec<&'c str>>>;

/// The values that the comments of `code` give and assert, if any do.
pub(super) fn values(code: &str) -> Markup {
    let mut values = contents_comments(code);
    values.sort_by_key(|value| value.is_assertion);
    let first_input = values.first().filter(|it| !it.is_assertion).and_then(|it| grid(&it.value));
    html! { @if !values.is_empty() { div.values tabindex="0" {
        @for (index, value) in values.iter().enumerate() {
            @if value.is_assertion && index > 0 && !values[index - 1].is_assertion {
                span.arrow role="img" aria-label="gives" { "→" }
            }
            @if let Some(grid) = grid(&value.value) {
                (table(value.name, &grid, first_input.as_ref().filter(|_| value.is_assertion)))
            } @else {
                @let shown = &value.value[..value.value.floor_char_boundary(60)];
                code { span.v { (value.name) } " = " (shown) @if shown != value.value { "…" } }
            }
        }
    } } }
}

/// Shading where the `input` stands in a larger result shows what an op such as a pad added.
fn table(name: &str, grid: &Grid<'_>, input: Option<&Grid<'_>>) -> Markup {
    let kept = |plane: &[Vec<&str>]| {
        let input = input?.first()?;
        let (top, left) = position_in(plane, input)?;
        Some((top..top + input.len(), left..left + input[0].len()))
    };
    html! { table.grid { caption { (name) } @for plane in grid {
        @let (rows, columns) = kept(plane).unwrap_or_default();
        tbody { @for (y, row) in plane.iter().enumerate() {
            tr { @for (x, element) in row.iter().enumerate() {
                @let is_kept = rows.contains(&y) && columns.contains(&x);
                td class=[is_kept.then_some("kept")] { (brief(element)) }
            } }
        } }
    } } }
}

/// The elements of a small `dense<[…]>`. Dimensions beyond the last two become planes, and trailing
/// dimensions of size one, such as a single channel, are left out.
fn grid(written: &str) -> Option<Grid<'_>> {
    let (mut sizes, elements) = dense_list(written)?;
    if !(1..=MOST_COLUMNS * MOST_ROWS).contains(&elements.len()) {
        return None;
    }
    while sizes.len() > 2 && sizes.last() == Some(&1) {
        sizes.pop();
    }
    let (columns, rows) = (sizes.pop().unwrap_or(1), sizes.pop().unwrap_or(1));
    let plane = |plane: &[_]| plane.chunks(columns).map(<[_]>::to_vec).collect();
    (columns <= MOST_COLUMNS && elements.len() / columns <= MOST_ROWS)
        .then(|| elements.chunks(rows * columns).map(plane).collect())
}

/// The row and column at which all of a smaller `part` stands in `plane`.
fn position_in(plane: &[Vec<&str>], part: &[Vec<&str>]) -> Option<(usize, usize)> {
    let rows = plane.len().checked_sub(part.len())?;
    let columns = plane[0].len().checked_sub(part[0].len())?;
    let mut corners = (0..=rows).flat_map(|top| (0..=columns).map(move |left| (top, left)));
    corners.find(|&(top, left)| {
        let same = |(row, own): (&Vec<&str>, &Vec<&str>)| {
            row[left..].iter().zip(own).all(|(a, b)| brief(a) == brief(b))
        };
        rows + columns > 0 && plane[top..].iter().zip(part).all(same)
    })
}

/// `1.500000e+00` as `1.5`.
fn brief(element: &str) -> String {
    let number = element.parse::<f64>().ok().filter(|_| element.contains('.'));
    number.map(|it| it.to_string()).filter(|it| it.len() <= element.len()).unwrap_or(element.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_input_is_shaded_in_a_padded_result() {
        let code = "// %x = dense<[[1.0]]>\n// %y == dense<[[0.0, 0.0],\n//  [0.0, 1.000000e+00]]>";
        let out = values(code).0;
        let rows = "<tr><td>0</td><td>0</td></tr><tr><td>0</td><td class=\"kept\">1</td></tr>";
        assert!(out.contains(rows), "{out}");
    }

    #[test]
    fn shapes_follow_the_brackets() {
        assert_eq!(grid("dense<[[[[1], [2]], [[3], [4]]]]>").unwrap(), [[["1", "2"], ["3", "4"]]]);
        for odd in [
            "dense<[[1], [2, 3]]>",
            "dense<[]>",
            "dense<]1[>",
            "dense<[[],[],1]>",
            "7 : i32",
            "dense<7>",
        ] {
            assert_eq!(grid(odd), None, "{odd}");
        }
    }
}
