use std::sync::atomic::AtomicU64;

use super::*;
use crate::expr::Program;
use crate::{ErrorKind, Int, parallel};

fn value(text: &str) -> Result<String> {
    text.parse::<Program>()?.value()?.try_to_string()
}

#[test]
fn long_work_of_each_kind_is_stopped() {
    // Each of these would take minutes.
    let programs = [
        "F(4*10^9)",
        "3^(2*10^9)",
        "(10^8)!",
        "weight(10^(10^8))",
        "A(10^(9*10^8))",
        "floor(pi*10^(10^8))",
        "floor(log(3)*10^(10^8))",
        "floor(Euler*10^(10^8))",
        "contfrac(root(2, 3), 3*10^7)",
        "gcd(F(10^8), F(10^8 + 1))",
        "isprime(2^1257787 - 1)",
    ];
    for text in programs {
        let error =
            Context::new().with_timeout(Duration::from_millis(30)).run(|| value(text)).expect_err(text);
        assert_eq!(error.settings(), [Setting::Timeout], "{text}");
    }
}

#[test]
fn progress_is_reported_and_its_observer_can_cancel() {
    let (base, seen) = (Context::new(), Arc::new(AtomicU64::new(0)));
    let (canceller, steps) = (base.clone(), seen.clone());
    let context = base.with_progress(move |progress| {
        steps.store(progress.done, Relaxed);
        canceller.cancel();
    });
    assert_eq!(context.run(|| value("while(1, )")).unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(seen.load(Relaxed) > 0);
    assert_eq!(context.run(|| value("1 + 1")).unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(context.for_new_job().run(|| value("1 + 1")).unwrap(), "2");
}

#[test]
fn limits_reach_other_threads_and_end_with_the_run() {
    let limit = MaxDigits::new(5).unwrap();
    for threads in [1, 3] {
        let context = Context::new().with_max_digits(limit).with_threads(NonZeroUsize::new(threads).unwrap());
        let seen = context.run(|| Ok::<_, Error>(parallel::map(true, 0..20, |_| max_digits())));
        assert_eq!(seen.unwrap(), [limit; 20]);
        assert_eq!(context.run(|| value("10^5")).unwrap_err().settings(), [Setting::MaxDigits]);
    }
    assert_eq!(max_digits(), MaxDigits::default());
}

#[test]
fn a_cache_belongs_to_its_context() {
    let count = |context: &Context| context.enter(|| cache::<AtomicU64>().fetch_add(1, Relaxed));
    let (first, second) = (Context::new(), Context::new());
    assert_eq!([count(&first), count(&first.for_new_job()), count(&second)], [0, 1, 0]);
    first.clear_caches();
    assert_eq!(count(&first), 0);
}

#[test]
fn a_real_panic_is_not_taken_for_a_cancellation() {
    let outcome = panic::catch_unwind(|| Context::new().run(|| -> Result<Int> { panic!("a fault") }));
    assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"a fault"));
}
