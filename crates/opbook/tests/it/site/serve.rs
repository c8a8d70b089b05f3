//! `opbook serve`, over HTTP.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::doc::FARM;
use crate::sandbox::Sandbox;

struct Server {
    child: Child,
    address: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Server {
    fn start(sandbox: &Sandbox, args: &[&str]) -> Server {
        let mut command = sandbox.command();
        command
            .args(["serve", "--port", "0"])
            .args(args)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Server { child: command.spawn().unwrap(), address: String::new() };
        let line =
            BufReader::new(server.child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        server.address = line.split('/').nth(2).unwrap().into();
        server
    }

    fn ask(&self, request: &str, host: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "{request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    /// The answer for `path`, once it passes `test`.
    fn until(&self, path: &str, test: impl Fn(&str) -> bool) -> String {
        let mut answer = String::new();
        for _ in 0..1200 {
            answer = self.ask(&format!("GET {path}"), "localhost");
            if test(&answer) {
                return answer;
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        panic!("{path} stays as it is: {answer}");
    }
}

#[test]
fn it_listens_on_loopback_and_serves_only_the_site() {
    let sandbox = Sandbox::new();
    let server = Server::start(sandbox.write("farm.td", FARM), &["farm.td"]);
    let address = &server.address;
    assert!(address.starts_with("127.0.0.1:"), "{address}");
    let status =
        |request: &str, host: &str| server.ask(request, host).split(' ').nth(1).unwrap().to_owned();
    assert_eq!(status("GET /farm/?a=b", address), "200");
    assert!(server.ask("GET /farm", address).contains("Location: /farm/\r\n"));
    let absolute = format!("GET /{}", sandbox.path("farm.td").display());
    for request in ["GET /farm.td", "GET /../farm.td", "GET /farm/%2e%2e/farm.td", &absolute] {
        assert_eq!(status(request, address), "404", "{request}");
    }
    assert_eq!(status("GET /", "other.example"), "403");
    assert_eq!(status("PUT /index.html", "localhost"), "405");
}

#[test]
fn the_newest_error_comes_first_and_the_baseline_is_obeyed() {
    let sandbox = Sandbox::new();
    let op = |name: &str| {
        format!(
            "def {name} : Op<Farm, \"{name}\"> {{ let description = [{{\n```mlir\nfarm.no_{name}\n```\n}}]; }}\n"
        )
    };
    let old: String = (0..22).map(|n| op(&format!("old{n}"))).collect();
    let server = Server::start(sandbox.write("farm.td", format!("{FARM}{old}")), &["farm.td"]);
    server.until("/.opbook/state", |it| it.contains("\"errors\":22"));

    sandbox.write("farm.td", format!("{FARM}{old}{}", op("young")));
    let state = server.until("/.opbook/state", |it| it.contains("\"errors\":23"));
    assert!(
        state.find("no_young").unwrap() < state.find("no_old").unwrap()
            && state.contains("\"hasNew\":true"),
        "{state}"
    );

    sandbox.run(&["check", "farm.td", "--write-baseline"]);
    server.until("/.opbook/state", |it| it.contains("\"errors\":0"));
}

#[test]
fn an_include_or_image_that_appears_or_changes_is_seen() {
    let sandbox = Sandbox::new();
    sandbox
        .write("in/farm.td", format!("{FARM}include \"late/Sow.td\"\n"))
        .write("extra/.keep", "");
    let server = Server::start(
        sandbox.write("docs/p.md", "![map](art/map.png)\n"),
        &["in", "docs/p.md", "-I", "extra"],
    );
    sandbox.write("extra/late/Sow.td", "def SowOp : Op<Farm, \"sow\">;\n");
    server.until("/farm/op.sow.html", |it| it.starts_with("HTTP/1.1 200"));

    sandbox.write("docs/art/map.png", "one");
    let page = server.until("/guide/p.html", |it| it.contains("<img"));
    let image = super::values(&page, "src").into_iter().find(|it| it.ends_with(".png")).unwrap();
    sandbox.write("docs/art/map.png", "another");
    server.until("/guide/p.html", |it| it.contains("<img") && !it.contains(image));
}
