//! The chunks are the whole input, and their moves are legal. Notes change no move, lose no byte, and are known again.
#![no_main]

use shakmaty::{Chess, Move, Position};
use torres_fuzz::{POSITIONS, check_message};
use torres_rules::{
    pgn::{Chunk, MainLine, Mistake, Note, annotated, chunks},
    san,
};

fn moves(stretches: &[MainLine]) -> Vec<(usize, Move)> {
    stretches.iter().flat_map(|line| &line.plies).map(|ply| (ply.number, ply.legal)).collect()
}

fn check_game(chunk: &Chunk, stretches: &[MainLine]) {
    let mut notes = Vec::new();
    for line in stretches {
        let mut position: Chess = line.start.clone();
        for ply in &line.plies {
            assert!(position.is_legal(ply.legal));
            let better = position.legal_moves()[0];
            let comment = format!("{} beats {}.", san(&position, better), san(&position, ply.legal));
            let squares = position.board().kings();
            let mistake = Some(Mistake { glyph: 2, comment, better: vec![better], refutation: Some(better), squares });
            let evaluation = Some("0.00".into());
            notes.push(Note { place: ply.place, position: position.clone(), evaluation, mistake, summary: None });
            position.play_unchecked(ply.legal);
        }
    }
    let written = annotated(chunk, &notes);
    let mut kept = written.iter();
    assert!(chunk.bytes.iter().all(|byte| kept.any(|other| other == byte)));
    let again: Vec<Chunk> = chunks(&written[..]).map(Result::unwrap).collect();
    assert_eq!(again.len(), 1);
    let again = again[0].stretches().unwrap().unwrap();
    assert_eq!(moves(&again), moves(stretches));
    assert!(again.iter().flat_map(|line| &line.plies).all(|ply| ply.is_annotated));
}

fn check(file: &[u8]) {
    let mut expected = Vec::new();
    for (at, &byte) in file.iter().enumerate() {
        if byte != b'\n' || at == 0 || file[at - 1] != b'\r' {
            expected.push(if byte == b'\r' { b'\n' } else { byte });
        }
    }
    if expected.last().is_some_and(|&last| last != b'\n') {
        expected.push(b'\n');
    }
    let lines = expected.iter().filter(|&&byte| byte == b'\n').count();
    let mut whole: Vec<u8> = Vec::new();
    for chunk in chunks(file).map(Result::unwrap) {
        whole.extend(&chunk.bytes);
        match chunk.stretches() {
            Some(Ok(stretches)) => check_game(&chunk, &stretches),
            Some(Err(broken)) => {
                assert!((1..=lines).contains(&broken.line));
                check_message(&broken);
            }
            None => {}
        }
    }
    assert_eq!(whole, expected);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(bytes);
    check(&[format!("[FEN \"{}\"]\n", POSITIONS[1]).as_bytes(), bytes].concat());
});
