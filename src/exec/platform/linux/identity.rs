//! Whose privileges a program runs with.

use std::io;

use rustix::thread;
use rustix::thread::{CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use crate::exec::platform::guest;
use crate::exec::protocol::Plan;
use crate::prelude::*;

#[derive(Debug, Clone, Copy)]
pub struct Privileges {
    is_guest: bool,
    /// Keeps the one capability that gets past a closed folder such as /root. The sandbox, not
    /// file modes, then decides what may be opened.
    passes_modes: bool,
}

impl Privileges {
    pub fn choose(plan: &Plan) -> Result<Self, Fault> {
        if !plan.has_guest {
            let is_root = rustix::process::geteuid().is_root();
            let passes_modes = is_root && guest::holds(CapabilitySet::DAC_OVERRIDE);
            return Ok(Self { is_guest: false, passes_modes });
        }
        guest::hand_over_writable(plan)?;
        let passes_modes = guest::out_of_guests_reach(plan).is_some();
        // With no sandbox, a guest who passes every mode would be root in all but name.
        Ok(Self { is_guest: !(passes_modes && plan.tier == Tier::LimitsOnly), passes_modes })
    }

    /// Call between fork and exec.
    pub fn assume(self) -> io::Result<()> {
        let kept =
            if self.passes_modes { CapabilitySet::DAC_OVERRIDE } else { CapabilitySet::empty() };
        if self.is_guest {
            if self.passes_modes {
                // Also makes `access`, which toolchains call, honour the capability.
                thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
            }
            guest::become_guest()?;
        }
        let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: kept };
        thread::set_capabilities(None, sets)?;
        if self.is_guest && self.passes_modes {
            thread::configure_capability_in_ambient_set(kept, true)?;
        }
        // From here on, no exec brings a privilege back, even for user 0.
        Ok(thread::set_no_new_privs(true)?)
    }
}

/// Lets this thread see the guest's open files in /proc. A container's root lacks the capability
/// for that, but may look as the guest while keeping its own rights.
pub fn look_as_guest() {
    if !guest::holds(CapabilitySet::SYS_PTRACE)
        && thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP).is_ok()
    {
        // SAFETY: these calls take only numbers.
        unsafe {
            libc::setfsgid(guest::ID);
            libc::setfsuid(guest::ID);
        }
    }
}
