//! Runs programs in the strongest tier that this machine has.

use std::io;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

use super::choice::{Choice, Containment, MissingTier};
use super::client::SupervisorClient;
use super::command::{Command, Exchange};
use super::cores::Cores;
use super::delivery::Delivery;
use super::kept::SpareSite;
use super::lending::Lender;
use super::platform;
use super::protocol::{Message, Mode, Plan, StartingFiles};
use super::resident::Resident;
use super::scratch::{Scratch, ScratchRoot};
use crate::prelude::*;

pub struct Sandbox {
    containment: Containment,
    secrets: Vec<PathBuf>,
    cores: Arc<Cores>,
    pub(super) spare_sites: Mutex<Vec<SpareSite>>,
    root: OnceLock<Result<Arc<ScratchRoot>, Fault>>,
    lender: OnceLock<Result<Lender, Fault>>,
    choice: OnceLock<Choice>,
    can_echo: OnceLock<bool>,
    insists_on_guest: AtomicBool,
    /// The notice that a program ran as root with no sandbox, if one did.
    kept_root: OnceLock<String>,
}

impl Sandbox {
    /// Does no work until first used. `secrets` stay hidden even beneath a system folder.
    pub fn new(containment: Containment, secrets: Vec<PathBuf>) -> Self {
        let secrets = secrets.into_iter().map(|path| std::path::absolute(&path).unwrap_or(path));
        Self {
            containment,
            secrets: secrets.collect(),
            cores: Arc::new(Cores::new(1)),
            spare_sites: Mutex::default(),
            root: OnceLock::new(),
            lender: OnceLock::new(),
            choice: OnceLock::new(),
            can_echo: OnceLock::new(),
            insists_on_guest: AtomicBool::new(false),
            kept_root: OnceLock::new(),
        }
    }

    /// Its programs lend their part of these while they sleep.
    pub fn sharing(self, cores: Arc<Cores>) -> Self {
        Self { cores, ..self }
    }

    /// Makes it a fault, in the limits-only tier, to run a program as the grader's own user.
    pub fn insist_on_guest(&self) {
        self.insists_on_guest.store(true, Ordering::Relaxed);
    }

    /// The tier in force. The first call chooses it by running a trial program.
    pub fn tier(&self) -> Result<Tier, Fault> {
        self.choice().tier.clone()
    }

    /// Whether runs can have [`Exchange::echo`]. Where not, as on macOS and Windows, such a run is
    /// a fault, so a language that can echo by itself should. The first call runs a trial program.
    pub fn can_echo(&self) -> bool {
        *self.can_echo.get_or_init(|| {
            let args = vec!["-c".into(), "printf '>'; read -r line; printf '<'".into()];
            let command = Command { program: "/bin/sh".into(), args, ..Command::default() };
            let exchange = Exchange { stdin: b"1\n2\n", echo: true, ..Exchange::default() };
            self.run(&command, exchange).is_ok_and(|run| run.stdout == b">1\n<")
        })
    }

    /// The stronger tiers that were tried first, and why each could not be used.
    pub fn refusals(&self) -> &[MissingTier] {
        &self.choice().refusals
    }

    /// A line for each way in which programs were contained less than they might be. Starts nothing.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        self.choice.get().and_then(Choice::notice).into_iter().chain(self.kept_root.get().cloned())
    }

    /// An empty private folder, removed when dropped, or by the next run after a kill.
    pub fn scratch(&self) -> Result<Scratch, Fault> {
        self.root()?.folder()
    }

    /// Holds every [`Sandbox::scratch`], and so every program's working folder.
    pub fn scratch_root(&self) -> Result<&Path, Fault> {
        Ok(self.root()?.path())
    }

    pub fn run(&self, command: &Command, exchange: Exchange<'_>) -> Result<Execution, Fault> {
        self.run_in(self.tier()?, command, exchange)
    }

    /// Starts a program that serves requests over its standard streams. Only the memory,
    /// process and disk limits apply throughout; time is limited request by request.
    pub fn spawn(&self, command: &Command, data: &DataFiles) -> Result<Resident, Fault> {
        let files = Exchange { data, ..Exchange::default() }.all_files().collect();
        let given = StartingFiles::of(&files);
        let (output, stdout) = io::pipe().map_err(SupervisorClient::cannot_start)?;
        let (tier, home) = (self.tier()?, self.scratch()?);
        let client = self.start(tier, command, Mode::Resident, given, home, stdout.into())?;
        client.follow_in_background().map_err(SupervisorClient::cannot_start)?;
        client
            .send(Message::giving(files).chain([Message::Start]))
            .map_err(|_| client.failure())?;
        Ok(Resident::new(client, output))
    }

    fn choice(&self) -> &Choice {
        let run = |tier, command: &Command| self.run_in(tier, command, Exchange::default());
        self.choice.get_or_init(|| Choice::make(self.containment, self.scratch(), &run))
    }

    fn root(&self) -> Result<&Arc<ScratchRoot>, Fault> {
        self.root.get_or_init(ScratchRoot::create).as_ref().map_err(Fault::clone)
    }

    fn run_in(
        &self,
        tier: Tier,
        command: &Command,
        exchange: Exchange<'_>,
    ) -> Result<Execution, Fault> {
        let home = self.scratch()?;
        let delivery = self.deliver(tier, command, exchange, &home)?;
        let client =
            self.start(tier, command, exchange.mode(), delivery.given, home, Stdio::piped())?;
        delivery.run(&client)
    }

    pub(super) fn deliver<'a>(
        &'a self,
        tier: Tier,
        command: &Command,
        exchange: Exchange<'a>,
        home: &Scratch,
    ) -> Result<Delivery<'a>, Fault> {
        let new = || Ok(Lender::new(self.scratch()?, self.root()?.has_guest));
        let lender = || self.lender.get_or_init(new).as_ref().map_err(Fault::clone);
        Delivery::prepare(tier, command, exchange, home, lender)
    }

    pub(super) fn start(
        &self,
        tier: Tier,
        command: &Command,
        mode: Mode,
        given: StartingFiles,
        home: Scratch,
        stdout: Stdio,
    ) -> Result<SupervisorClient, Fault> {
        let plan = self.plan(tier, command, mode, given, &home)?;
        let is_trial = self.choice.get().is_none();
        if tier == Tier::LimitsOnly && !is_trial {
            self.check_guest(&plan)?;
        }
        SupervisorClient::start(plan, home, stdout, &self.cores)
    }

    pub(super) fn plan(
        &self,
        tier: Tier,
        command: &Command,
        mode: Mode,
        given: StartingFiles,
        home: &Scratch,
    ) -> Result<Plan, Fault> {
        Ok(Plan {
            tier,
            mode,
            command: command.clone(),
            home: home.path().to_owned(),
            given,
            scratch_root: self.root()?.path().to_owned(),
            has_guest: self.root()?.has_guest,
            secrets: self.secrets.clone(),
        })
    }

    /// With no sandbox, only running as another user keeps a program from our files.
    fn check_guest(&self, plan: &Plan) -> Result<(), Fault> {
        let obstacle = match platform::out_of_guests_reach(plan) {
            _ if !platform::is_root() => "only root can change user".to_owned(),
            _ if !plan.has_guest => "this machine does not let root change user".to_owned(),
            Some(path) => format!("no other user can reach {}", path.display()),
            None => return Ok(()),
        };
        if self.insists_on_guest.load(Ordering::Relaxed) {
            return Err(Fault(format!("cannot run student code as another user: {obstacle}")));
        }
        if platform::is_root() {
            self.kept_root.get_or_init(|| format!("programs ran as root, since {obstacle}; to avoid that, run grader as an ordinary user"));
        }
        Ok(())
    }
}

impl Exchange<'_> {
    pub(super) fn mode(&self) -> Mode {
        let collect = self.collect.iter().map(|name| name.to_string()).collect();
        Mode::Once { collect, echo: self.echo }
    }
}
