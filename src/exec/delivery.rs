//! How one run's files and input reach it: large data files are lent, and the rest is sent.

use super::client::SupervisorClient;
use super::command::{Command, Exchange};
use super::lending::{self, Lender, Loan};
use super::protocol::{LENDING_FOLDER, Message, StartingFiles};
use super::scratch::Scratch;
use crate::prelude::*;

pub struct Delivery<'a> {
    pub given: StartingFiles,
    sent: BTreeMap<&'a str, &'a [u8]>,
    stdin: &'a [u8],
    loans: Vec<(&'a Lender, Loan)>,
    _folder: Option<Scratch>,
}

impl<'a> Delivery<'a> {
    /// Call before the supervisor gets its plan.
    pub fn prepare(
        tier: Tier,
        command: &Command,
        exchange: Exchange<'a>,
        home: &Scratch,
        lender: impl Fn() -> Result<&'a Lender, Fault>,
    ) -> Result<Self, Fault> {
        let mut sent: BTreeMap<_, _> = exchange.all_files().collect();
        let is_lent = |(name, file): &(&RelPath, &DataFile)| {
            let is_replaced = || exchange.files.iter().any(|(other, _)| *other == name.as_str());
            command.folder.is_none() && lending::is_worth_lending(file) && !is_replaced()
        };
        let lent = exchange.data.iter().filter(is_lent).collect_vec();
        let given = StartingFiles { has_loans: !lent.is_empty(), ..StartingFiles::of(&sent) };
        let is_mounted = given.has_loans && tier == Tier::Full;
        let folder = is_mounted.then(|| home.inner(LENDING_FOLDER)).transpose()?;
        let mut loans = Vec::new();
        for (name, file) in lent {
            let (lender, path) = (lender()?, name.under(folder.as_ref().unwrap_or(home).path()));
            loans.push((lender, lender.lend(file, path)?));
            sent.remove(name.as_str());
        }
        Ok(Self { given, sent, stdin: exchange.stdin, loans, _folder: folder })
    }

    /// Starts the planned run, and waits for it to end.
    pub fn run(self, client: &SupervisorClient) -> Result<Execution, Fault> {
        let files = Message::giving(self.sent);
        let rest = [Message::Input(self.stdin.into()), Message::Start];
        // A supervisor that stops listening has finished early, and its report says why.
        let _ = client.send(files.chain(rest));
        let execution = client.report()?;
        self.loans.into_iter().for_each(|(lender, loan)| lender.take_back(loan));
        Ok(execution)
    }
}
