//! Tests from Arm's generator, and Arm's checker of results.
//!
//! A seeded sample is generated once and kept under `target`. `OPBOOK_TOSA_SEED` changes the seed,
//! and `OPBOOK_TOSA_TESTS` names a folder that `scripts/tosa-conformance` filled, to use instead.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use serde_json::Value;

use super::CURRENT;

pub(super) struct Test {
    pub(super) folder: PathBuf,
    pub(super) description: Value,
}

/// The tests of the ops that TOSA 1.0 has; `None` without Arm's tools.
pub(super) fn tests() -> Option<&'static [Test]> {
    static TESTS: OnceLock<Vec<Test>> = OnceLock::new();
    opbook_testkit::tosa_venv()?;
    Some(TESTS.get_or_init(|| {
        let root = env::var_os("OPBOOK_TOSA_TESTS").map_or_else(sample, PathBuf::from);
        let files = opbook_testkit::files(&root, "json")
            .into_iter()
            .filter(|path| path.ends_with("desc.json"));
        let tests = files.map(|path| Test {
            description: serde_json::from_slice(&fs::read(&path).unwrap()).unwrap(),
            folder: path.parent().unwrap().to_owned(),
        });
        tests.filter(|test| !is_newer(&test.operator())).collect()
    }))
}

/// The generator makes tests of later operators whatever version it is asked for.
fn is_newer(operator: &str) -> bool {
    CURRENT.definition(&format!("tosa.{operator}")).is_none()
}

fn sample() -> PathBuf {
    let seed = env::var("OPBOOK_TOSA_SEED").unwrap_or_else(|_| "42".to_owned());
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("tosa-sample-{seed}"));
    if root.join("complete").exists() {
        return root;
    }
    let generate = |part: &str, ops: &str, flags: &str| {
        let mut command =
            Command::new(opbook_testkit::repository().join("scripts/tosa-conformance"));
        command.arg(root.join(part)).args([ops, "--seed", &seed]).args(flags.split_whitespace());
        let output = command
            .args(["--test-selection-criteria", "default", "--maximum-tests", "1"])
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    let (later, windows) =
        ("shape$|adaptive|block_scaled|matmul_t|row_gather|^dim$", "conv|pool|matmul");
    let small = "--max-conv-padding 1 --max-conv-dilation 1 --max-resize-output-dim 64";
    std::thread::scope(|scope| {
        scope.spawn(|| {
            generate(
                "windows",
                &format!("(?!.*({later})).*({windows})"),
                &format!("{small} --conv-kernel 2,3 1,2,1 --tensor-dim-range 12,17"),
            )
        });
        generate(
            "others",
            &format!("(?!.*(_{later}|{windows}))"),
            &format!("{small} --target-rank 3 4 --tensor-dim-range 2,7"),
        );
        // Float sums are tested only where there are 1000 of them.
        generate("sums", "r?fft2d$|reduce_sum$", "--target-shape 4,16,32 20,1,128");
        // The generator fails on some of its own negative tests of concat.
        generate(
            "negative",
            &format!("(?!concat|.*(_{later}))"),
            &format!("{small} --test-type negative --tensor-dim-range 2,7"),
        );
    });
    fs::write(root.join("complete"), "").unwrap();
    root
}

pub(super) fn tool(name: &str) -> Command {
    let libraries = opbook_testkit::tosa_venv().expect("there are tests").join("lib");
    let python = fs::read_dir(libraries).unwrap().next().expect("a folder for Python").unwrap();
    Command::new(python.path().join("site-packages/tosa_tools/bin").join(name))
}

impl Test {
    pub(super) fn name(&self) -> String {
        self.folder.file_name().unwrap().to_string_lossy().into_owned()
    }

    pub(super) fn operator(&self) -> String {
        self.description["test_details"]["operator"].as_str().unwrap().to_lowercase()
    }

    pub(super) fn is_negative(&self) -> bool {
        self.description["expected_failure"] == true
    }

    /// The graph, if Arm's translator could write it.
    pub(super) fn text(&self) -> Option<String> {
        fs::read_to_string(self.folder.join("test.mlir")).ok()
    }

    /// The file at `position` in the list `key` of the description.
    pub(super) fn file(&self, key: &str, position: usize) -> PathBuf {
        self.folder.join(self.description[key][position].as_str().unwrap())
    }

    /// Whether results are judged by error bounds rather than by their bits.
    pub(super) fn is_inexact(&self, position: usize) -> bool {
        let name = self.description["ofm_name"][position].as_str().unwrap();
        let result = &self.description["meta"]["compliance"]["tensors"][name];
        result["mode"] == "RESCALE_INEXACT"
            || result["data_type"].as_str().is_some_and(|ty| ty.contains('F'))
    }

    /// What Arm's checker has against the file `result`.
    pub(super) fn objection(&self, position: usize, result: &Path) -> Option<String> {
        let [name, file] =
            ["ofm_name", "ofm_file"].map(|key| self.description[key][position].as_str().unwrap());
        let mut verify = tool("tosa_verify");
        verify.arg("--test_desc").arg(self.folder.join("desc.json")).args(["--ofm_name", name]);
        verify.arg("--imp_result_file").arg(result);
        verify.arg("--ref_result_file").arg(self.folder.join("precise").join(file));
        if self.description["test_requirements"]["bounds_file_required"] == true {
            verify
                .arg("--bnd_result_file")
                .arg(self.folder.join("precise").join(format!("bounds_{file}")));
        }
        let output = verify.output().unwrap();
        let said = [output.stdout, output.stderr].concat();
        (!output.status.success())
            .then(|| String::from_utf8_lossy(&said).chars().take(400).collect())
    }
}
