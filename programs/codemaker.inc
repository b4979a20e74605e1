; The codemaker for up to six pegs of up to eight colours. logika.calc explains the method.
; The including file gives four constants:
;
;   pegs      the length of a code
;   slots     twice that
;   shift     one less than `pegs`
;   beyond    the first digit that is not a colour

.reg slot   = 0     ; steps down twice for each peg, so the pegs are in R1, R3, R5 ...
.reg turns  = 2     ; minus the number of guesses
.reg blacks = 4
.reg hits   = 6
.reg counts = 8     ; the sum of the secret's weights
.reg unused = A     ; the same, less the hits so far
.reg rest   = C     ; the digits still to be read
.reg weight = D     ; 10^(colour - beyond)
.reg ten    = E     ; the number 10, and the address of `refuse`

secret: EE shift CHS  STO rest      ; 1123 becomes 1.123
        10 STO ten  CX
        GTO hide

.at 10
refuse: ERROR                       ; after an error С/П skips a step, and so lands on `guess`
show:   STOP

guess:  KJNEG ten
        shift 10^x /  STO rest
        RCL counts  STO unused
        CX STO blacks  STO hits
        slots STO slot
        RCL rest

peg:    STO rest  INT
        KJZ ten
        beyond -  KJNONNEG ten
        10^x  STO weight
        KRCL slot -  JNZ colour
        KRCL blacks

colour: RCL unused  RCL weight /  INT
        RCL ten /  FRAC  JZ next
        RCL unused  RCL weight -  STO unused
        KRCL hits

next:   RCL rest  FRAC  RCL ten *
        L0 peg
        KJNZ ten

score:  RCL turns  1 -  STO turns
        RCL blacks  pegs -  JZ total
        RCL hits  RCL blacks -  RCL ten /  RCL blacks
total:  +
        GTO show

hide:   STO turns
        slots STO slot  CX          ; the sum of the weights grows on the stack
        RCL rest
unpack: STO rest  INT  beyond -  10^x  KSTO slot  +
        RCL rest  FRAC  RCL ten *
        L0 unpack
        +  STO counts               ; no digits are left, so X was 0
        CX  GTO show
