//! The BasicIO stand-in behaves as the original does, quirks included.

use crate::common::Project;
use crate::java;

/// `calls` are separated by commas; `Probe.java` explains them and what is printed.
fn probe(project: &Project, input: &str, calls: &str) -> String {
    let args: Vec<&str> = ["Probe"].into_iter().chain(calls.split(',')).collect();
    java::run(project, &args, input.as_bytes()).exits(0).stdout
}

#[track_caller]
fn gives(input: &str, calls: &str, expected: &str) {
    assert_eq!(probe(&Project::empty(), input, calls), expected, "{calls} on {input:?}");
}

#[test]
fn a_field_ends_at_a_tab_or_any_line_end_and_nothing_else() {
    gives(
        "3\t 4 \r\nPQ\n\r r,s \r\tend",
        "file,readInt,readLong,readChar,readString,readString,readString,readString",
        "3[S]4[S]P[S] r,s [S][S]end[S][E]",
    );
}

#[test]
fn a_bad_field_is_consumed_and_flagged() {
    gives(
        "\u{feff}1\t5 6\t200\t\t2e1\tTrue\tno\t+8",
        "file,readInt,readInt,readByte,readChar,readFloat,readBoolean,readBoolean,readShort",
        "0[D]0[D]0[D] [D]20.0[S]true[S]false[S]8[S]",
    );
}

#[test]
fn the_end_shows_only_after_a_read_finds_nothing() {
    gives(
        "last\n",
        "file,readString,readC,readDouble,readLine,nextLine,close",
        "last[S] [E]0.0[ED]null[E][SE][S]",
    );
    gives("p\tq", "file,close,readString,readInt,readLine,readC", "[S][]0[D]null[] [D]");
}

#[test]
fn raw_reads_keep_the_originals_defects() {
    gives("?\tp\r\nqr\ts", "file,readInt,readC,readC,readC,readString", "0[D]p[SD]\n[SD]q[SD]r[S]");
    gives(
        "p\tq\n\nr\r\n\r\ns",
        "file,readLine,readLine,readLine,readLine,readLine",
        "p\tq[S]\nr[S]\r[S]snull[S]null[E]",
    );
    gives(
        "p\r\n\r\n\r\n\r\nq\r\n\r\n\r\n",
        &format!("file{}", ",readLine".repeat(8)),
        "p[S]\r[S]\r[S]\r[S]q[S]\r[S]\r[S]null[E]",
    );
    gives("9\nlost\nkept\nx", "file,readInt,nextLine,readString,skipToEOL", "9[S][S]kept[S][E]");
}

#[test]
fn every_constructor_reads_the_input_from_its_top() {
    gives(
        "1\t2",
        "file,readInt,named-file,readInt,getFile,file-object,readInt,getFile",
        "1[S]1[S]absent.txt[S]1[S]null[S]",
    );
}

#[test]
fn the_displayer_separates_writes_by_a_space_and_needs_no_close() {
    gives(
        "",
        "displayer,writeChar:P,writeInt:7,newLine,writeC:(,writeC:Q,writeString:r\n,writeString:,\
         writeDouble:3,writeLine:null,setLabel:unseen,waitForUser,writeBoolean:true,writeC:)",
        "P 7 \n(Qr\n 3.0 null\ntrue )",
    );
}

#[test]
fn the_displayer_aligns_numbers_to_a_width() {
    gives(
        "",
        "displayer,writeInt:42:4,writeLong:1000:3,writeInt:98765:5,writeDouble:9876.25:8:1",
        "  42 *** 98765  9,876.2",
    );
    gives("", "formats", "9,876.2 $7.00 50% 9,876");
}

#[test]
fn the_displayer_throws_where_the_original_does() {
    let calls = "displayer,writeString:null,writeObject:null,close,writeC:x,close";
    gives("", calls, &"!NullPointerException".repeat(4));
}

#[test]
fn nothing_of_a_long_table_is_left_in_a_buffer() {
    let row = ["T"; 300].join(" ");
    let table = format!("\n{}", vec![row; 300].join(" \n"));
    assert!(probe(&Project::empty(), "", "displayer,table") == table);
    let output = probe(&Project::empty(), "", "displayer,table,newLine,writeString:done");
    assert!(output == table + " \ndone");
}

#[test]
fn a_prompter_takes_a_line_for_each_answer() {
    gives(
        " 6 \n p\tq \nsix\n\n",
        "prompter,readInt,readString,readInt,readChar,readInt,setLabel:Again",
        "6[S] p\tq [S]0[D]U+FFFF[D]0[E][]",
    );
}

#[test]
fn a_prompter_asked_for_a_file_names_one_and_consumes_nothing() {
    gives(
        "5\n",
        "prompter,setLabel:Puzzle file name?,readString,readInt,named-file,readInt",
        "[S]input.txt[S]5[S]5[S]",
    );
}

#[test]
fn an_output_file_is_standard_output_or_a_file_in_the_working_folder() {
    let writes = "writeInt:4,writeString:p q,writeC:-,writeChar:r,writeLine:s,writeFloat:1";
    gives("", &format!("output,{writes},close"), "4\tp q-rs\n1.0");
    let project = Project::empty();
    assert_eq!(probe(&project, "", &format!("named-output,{writes}")), "");
    assert_eq!(project.read("out.txt"), "4\tp q-rs\n1.0");
}
