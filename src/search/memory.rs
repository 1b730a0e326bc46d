//! The one block of memory, `Hash` MiB long, that holds the table or the tree.

use std::io;

use memmap2::MmapMut;

/// Page-aligned bytes that the system backs only once they are touched, so a large block costs no time up front.
pub struct Memory(MmapMut);

impl Memory {
    pub fn new(mebibytes: usize) -> io::Result<Self> {
        let bytes = mebibytes.checked_mul(1 << 20).ok_or(io::ErrorKind::OutOfMemory)?;
        let map = MmapMut::map_anon(bytes)?;
        // Huge pages spare page faults and TLB misses. They are only a hint, so a refusal is no error.
        #[cfg(target_os = "linux")]
        map.advise(memmap2::Advice::HugePage).ok();
        Ok(Self(map))
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        &mut self.0
    }
}
