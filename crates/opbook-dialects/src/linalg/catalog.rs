//! What the name of each of `linalg`'s named ops says of its region and its indexing maps.

use opbook_ir::{AffineExpr, AffineMap, AffineOp};

use super::body::{applying, inputs};

pub(super) const PRODUCT: &str = "out 0 cast 1 cast mul add";
const QUANTIZED_PRODUCT: &str = "out 0 cast 2 cast sub 1 cast 3 cast sub mul add";
/// Two rounds of a linear congruential generator, scaled to lie between the first two inputs.
const RANDOM: &str = "#2147483647 f64 index1 i32 index0 i32 2 add #1103515245 i32 mul #12345 i32 \
    add add #1103515245 i32 mul #12345 i32 add f64 add 1 0 sub #2.3283064e-10 mul mul 0 add cast";

/// The mnemonics of the ops whose syntax is just `ins(…) outs(…) -> types`.
pub(super) const MNEMONICS: &str = "\
    copy fill fill_rng_2d exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf \
    add sub mul div div_unsigned max min powf select \
    dot matvec vecmat batch_matvec batch_vecmat mmt4d batch_mmt4d \
    quantized_matmul quantized_batch_matmul \
    conv_1d conv_1d_nwc_wcf conv_1d_ncw_fcw \
    conv_2d conv_2d_nhwc_hwcf conv_2d_nhwc_hwcf_q conv_2d_nhwc_fhwc conv_2d_nhwc_fhwc_q \
    conv_2d_nchw_fchw conv_2d_nchw_fchw_q conv_2d_ngchw_fgchw conv_2d_ngchw_gfchw \
    conv_2d_ngchw_gfchw_q conv_2d_nhwgc_gfhwc conv_2d_nhwgc_gfhwc_q \
    conv_3d conv_3d_ndhwc_dhwcf conv_3d_ndhwc_dhwcf_q conv_3d_ncdhw_fcdhw \
    depthwise_conv_1d_nwc_wc depthwise_conv_1d_ncw_cw depthwise_conv_1d_nwc_wcm \
    depthwise_conv_2d_nhwc_hwc depthwise_conv_2d_nhwc_hwc_q depthwise_conv_2d_nchw_chw \
    depthwise_conv_2d_nhwc_hwcm depthwise_conv_2d_nhwc_hwcm_q \
    depthwise_conv_3d_ndhwc_dhwc depthwise_conv_3d_ncdhw_cdhw depthwise_conv_3d_ndhwc_dhwcm \
    pooling_nwc_sum pooling_ncw_sum pooling_nwc_max pooling_nwc_max_unsigned pooling_ncw_max \
    pooling_nwc_min pooling_nwc_min_unsigned \
    pooling_nhwc_sum pooling_nchw_sum pooling_nhwc_max pooling_nhwc_max_unsigned pooling_nchw_max \
    pooling_nhwc_min pooling_nhwc_min_unsigned \
    pooling_ndhwc_sum pooling_ndhwc_max pooling_ndhwc_min";

/// The products, with a letter for each dimension of the two factors and of the output.
const PRODUCTS: [(&str, [&str; 3]); 9] = [
    ("dot", ["k", "k", ""]),
    ("matvec", ["mk", "k", "m"]),
    ("vecmat", ["k", "kn", "n"]),
    ("batch_matvec", ["bmk", "bk", "bm"]),
    ("batch_vecmat", ["bk", "bkn", "bn"]),
    ("mmt4d", ["mkMK", "nkNK", "mnMN"]),
    ("batch_mmt4d", ["bmkMK", "bnkNK", "bmnMN"]),
    ("quantized_matmul", ["mk", "kn", "mn"]),
    ("quantized_batch_matmul", ["bmk", "bkn", "bmn"]),
];

/// The letters of the dimensions along which a window slides.
const SPATIAL: &str = "dhw";

/// A named op.
pub(super) struct Named {
    /// See [`super::body`].
    pub(super) formula: String,
    pub(super) inputs: usize,
    indexing: Indexing,
}

enum Indexing {
    /// Every operand has the shape of the output.
    Elementwise,
    /// The inputs are scalars. With the rank of the output, if it is fixed.
    Scalars(Option<usize>),
    /// A letter for each dimension of the first two inputs and of the output. Other inputs are
    /// scalars. A [`SPATIAL`] letter of the first input counts both the positions of the window,
    /// which the output has under that letter, and those within it, under the capital.
    Letters([String; 3]),
}

impl Named {
    /// The op with one of the [`MNEMONICS`].
    pub(super) fn new(mnemonic: &str) -> Option<Named> {
        let named = |formula: &str, indexing| {
            Some(Named { formula: formula.to_owned(), inputs: inputs(formula), indexing })
        };
        let words: Vec<&str> = mnemonic.split('_').collect();
        let is_quantized = words[0] == "quantized" || mnemonic.ends_with("_q");
        let product = if is_quantized { QUANTIZED_PRODUCT } else { PRODUCT };
        if let Some((_, letters)) = PRODUCTS.iter().find(|it| it.0 == mnemonic) {
            return named(product, Indexing::Letters(letters.map(str::to_owned)));
        }
        match words[..] {
            ["copy"] => named("0 cast", Indexing::Elementwise),
            ["fill"] => named("0 cast", Indexing::Scalars(None)),
            ["fill", ..] => named(RANDOM, Indexing::Scalars(Some(2))),
            ["conv", rank] => {
                let layout = &SPATIAL[SPATIAL.len() - rank[..1].parse::<usize>().ok()?..];
                named(product, window(layout, layout, layout))
            }
            ["conv", _, image, filter, ..] => {
                named(product, window(image, filter, &image.replace('c', "f")))
            }
            ["depthwise", _, _, image, filter, ..] => {
                let multiplier = if filter.ends_with('m') { "m" } else { "" };
                named(product, window(image, filter, &format!("{image}{multiplier}")))
            }
            ["pooling", image, reduction, ref sign @ ..] => {
                let formula = match (reduction, sign) {
                    ("sum", _) => "out 0 cast add".to_owned(),
                    (_, []) => format!("out 0 cast {reduction}_signed"),
                    _ => format!("out 0 ucast {reduction}_unsigned"),
                };
                // The second input gives only the shape of the window.
                let shape = image.replace(['n', 'c'], "");
                Some(Named { formula, inputs: 2, indexing: window(image, &shape, image) })
            }
            ["max" | "min"] => Named::elementwise(&format!("{mnemonic}_signed")),
            _ => Named::elementwise(mnemonic),
        }
    }

    /// The op that applies a case of `#linalg.elementwise_kind`.
    pub(super) fn elementwise(function: &str) -> Option<Named> {
        let formula = applying(function)?;
        Some(Named { inputs: inputs(&formula), formula, indexing: Indexing::Elementwise })
    }

    /// The map of each operand, given the output's rank. A missing stride or dilation is 1.
    pub(super) fn maps(&self, rank: usize, strides: &[i64], dilations: &[i64]) -> Vec<AffineMap> {
        let scalar = |dims| AffineMap { dims, symbols: 0, results: Vec::new() };
        let [image, filter, output] = match &self.indexing {
            Indexing::Elementwise => {
                return vec![AffineMap::identity(rank as u32); self.inputs + 1];
            }
            Indexing::Scalars(fixed) => {
                let dims = fixed.unwrap_or(rank) as u32;
                return [vec![scalar(dims); self.inputs], vec![AffineMap::identity(dims)]].concat();
            }
            Indexing::Letters(letters) => letters,
        };
        let mut loops: Vec<char> = output.chars().collect();
        loops.extend(filter.chars().filter(|&letter| !output.contains(letter)));
        let dims = loops.len() as u32;
        let counter =
            |letter| AffineExpr::Dim(loops.iter().take_while(|&&own| own != letter).count() as u32);
        let spatial: Vec<char> = image.chars().filter(|&it| SPATIAL.contains(it)).collect();
        let sliding = |letter: char| {
            let Some(axis) = spatial.iter().position(|&own| own == letter) else {
                return counter(letter);
            };
            let scaled = |letter, factors: &[i64]| {
                let factor = AffineExpr::Constant(factors.get(axis).copied().unwrap_or(1));
                AffineExpr::binary(AffineOp::Mul, counter(letter), factor)
            };
            let within = scaled(letter.to_ascii_uppercase(), dilations);
            AffineExpr::binary(AffineOp::Add, scaled(letter, strides), within)
        };
        let map = |results| AffineMap { dims, symbols: 0, results };
        let mut maps = vec![
            map(image.chars().map(sliding).collect()),
            map(filter.chars().map(counter).collect()),
        ];
        maps.resize(self.inputs, scalar(dims));
        maps.push(map(output.chars().map(counter).collect()));
        maps
    }
}

fn window(image: &str, filter: &str, output: &str) -> Indexing {
    let within = |it: char| if SPATIAL.contains(it) { it.to_ascii_uppercase() } else { it };
    Indexing::Letters([image.to_owned(), filter.chars().map(within).collect(), output.to_owned()])
}
